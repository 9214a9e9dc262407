package trace

import (
	"context"
	"runtime"
	"sync/atomic"
)

const (
	// lookAhead is how many files the workers may be ahead of the one that is
	// awaited. It bounds the memory.
	lookAhead = 48
	// maxWorkers is about as many as the one goroutine that merges can keep up with.
	maxWorkers = 8
)

type job struct {
	source source
	done   chan *file
}

// readAll reads the sources in parallel and hands them to use in order, so
// that the result does not depend on the cores, until use returns false.
func readAll(ctx context.Context, sources []source, opts *Options, results bool, use func(*file) bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	workers := min(runtime.GOMAXPROCS(0), len(sources), maxWorkers)
	jobs, queue := make(chan job, lookAhead), make(chan job, lookAhead)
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
