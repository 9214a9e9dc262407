package trace

import (
	"context"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// lookAhead is how many files a worker may be ahead of the one that is
	// awaited. It bounds the memory.
	lookAhead     = 16
	progressEvery = 250 * time.Millisecond
)

type job struct {
	source source
	done   chan *file
}

// readAll reads the sources on every core and hands them to use in order, so
// that the result does not depend on the cores, until use returns false.
func readAll(ctx context.Context, sources []source, opts *Options, results bool, use func(*file) bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	workers := min(runtime.GOMAXPROCS(0), len(sources))
	jobs, queue := make(chan job, lookAhead*workers), make(chan job, lookAhead*workers)
	go func() {
		defer close(jobs)
		defer close(queue)
		for _, s := range sources {
			j := job{s, make(chan *file, 1)}
			select {
			case queue <- j:
				jobs <- j
			case <-ctx.Done():
				return
			}
		}
	}()
	var count atomic.Int64
	for range workers {
		go func() {
			fr := &fileReader{opts: opts, results: results, chunk: make([]byte, chunkSize), count: &count}
			for j := range jobs {
				j.done <- fr.read(ctx, j.source)
			}
		}()
	}
	ticks, report := meter(sources, opts.Progress, &count)
	defer report(true)
	for j := range queue {
		for waiting := true; waiting; {
			select {
			case f := <-j.done:
				if waiting = false; f.err != nil || !use(f) {
					return f.err
				}
			case <-ticks:
				report(false)
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return ctx.Err()
}

// meter returns when to report progress, and how. Quick work reports nothing.
func meter(sources []source, progress func(read, total int64), count *atomic.Int64) (<-chan time.Time, func(last bool)) {
	if progress == nil {
		return nil, func(bool) {}
	}
	total := sync.OnceValue(func() (size int64) {
		for _, s := range sources {
			if info, err := os.Stat(s.path); err == nil && s.problem == nil {
				size += info.Size()
			}
		}
		return size
	})
	started := false
	return time.Tick(progressEvery), func(last bool) {
		switch {
		case !last && total() > 0:
			started = true
			progress(min(count.Load(), total()-1), total())
		case last && started:
			progress(total(), total())
		}
	}
}
