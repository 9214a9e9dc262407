package trace

import (
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const progressEvery = 250 * time.Millisecond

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
