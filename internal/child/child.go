// Package child runs a program so that neither it nor what it starts outlives us.
package child

import (
	"os/exec"
	"runtime"
	"time"
)

// grace is how long a program has to act on a request to end.
const grace = time.Second

// A Child is a running program.
type Child struct {
	cmd  *exec.Cmd
	done chan struct{}
	err  error
}

// Start starts cmd in a process group of its own.
func Start(cmd *exec.Cmd) (*Child, error) {
	c := &Child{cmd: cmd, done: make(chan struct{})}
	cmd.SysProcAttr, cmd.WaitDelay = attributes(), grace
	started := make(chan error)
	go func() {
		// Linux ties the child's life to the thread that started it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if started <- err; err == nil {
			c.err = cmd.Wait()
			kill(cmd.Process)
			close(c.done)
		}
	}()
	return c, <-started
}

// Done is closed when the program has ended.
func (c *Child) Done() <-chan struct{} { return c.done }

// End waits for as long as patience for the program to end by itself, then
// asks it to, then kills it. It returns what waiting for it returned.
func (c *Child) End(patience time.Duration) error {
	for _, step := range []struct {
		wait time.Duration
		act  func()
	}{{patience, func() { terminate(c.cmd.Process) }}, {grace, func() { kill(c.cmd.Process) }}} {
		select {
		case <-c.done:
			return c.err
		case <-time.After(step.wait):
			step.act()
		}
	}
	<-c.done
	return c.err
}
