package decay

import (
	"context"
	"io"
	"os"
	"time"
)

// pollEvery is how often a file is looked at. Polling, unlike file events,
// also works on network and container mounts.
const pollEvery = 100 * time.Millisecond

// Follow judges a transcript while it is being written, and returns at the
// first alert. When ctx ends it returns the judgement so far, and no error.
//
// A file need not exist yet, and is followed for as long as it takes. A pipe,
// and standard input for the path "-", are followed to their end.
func Follow(ctx context.Context, path string, opts *Options) (*Report, error) {
	f, err := NewFollower(path, opts)
	if err != nil {
		return nil, err
	}
	for stopped := false; ; {
		if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() {
			return f.followPipe(ctx)
		}
		switch alerts, err := f.Poll(); {
		case err != nil:
			return nil, err
		case len(alerts) > 0:
			return f.Report(), nil
		case stopped:
			return f.end(false)
		}
		select {
		case <-ctx.Done():
			stopped = true // after one more look
		case <-time.After(pollEvery):
		}
	}
}

func (f *Follower) followPipe(ctx context.Context) (*Report, error) {
	// A read from a pipe cannot be interrupted, so it goes through one that can.
	r, w := io.Pipe()
	defer func() { _ = r.Close() }()
	defer context.AfterFunc(ctx, func() { _ = w.Close() })()
	go func() { _ = w.CloseWithError(copyFrom(w, f.path)) }()
	fd := newFeed(f.path)
	f.feeds[f.path] = fd
	switch alerts, err := f.read(fd, r, true); {
	case err != nil:
		return nil, err
	case len(alerts) > 0:
		return f.Report(), nil
	}
	return f.end(ctx.Err() == nil)
}

func copyFrom(w io.Writer, path string) (err error) {
	source := os.Stdin
	if path != "-" {
		if source, err = os.Open(path); err != nil {
			return err
		}
		defer source.Close()
	}
	_, err = io.Copy(w, source)
	return err
}

// end reads what is left of each file. finished says that the writer is done,
// so that a transcript which breaks off was cut off.
func (f *Follower) end(finished bool) (*Report, error) {
	cutOff := ""
	for path, fd := range f.feeds {
		calls, err := fd.stream.End()
		if err != nil && path == f.path {
			return nil, err
		} else if err != nil {
			f.passOver(path, err)
		}
		for _, call := range calls {
			f.observe(fd, call)
		}
		if finished && path == f.path {
			cutOff = fd.stream.CutOff()
		}
	}
	report := f.Report()
	report.noteCutOff(0, cutOff)
	if len(f.feeds) == 0 {
		report.Sessions[0].Notes = append(report.Sessions[0].Notes, "the file never appeared")
	}
	return report, nil
}
