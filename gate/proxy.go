package gate

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/repick/repick/internal/child"
	"github.com/repick/repick/internal/host"
	"github.com/repick/repick/internal/reader"
	"github.com/repick/repick/internal/relay"
	"github.com/repick/repick/retune"
)

const (
	// policyEvery is how often a proxy looks for a changed policy.
	policyEvery = 200 * time.Millisecond
	// lastWords is how long a server has to end by itself when its input has.
	lastWords = 3 * time.Second
)

// Proxy runs server, a stdio MCP server that the policy knows as name, between
// a client's in and out. It hides the blocked tools, refuses calls to them,
// tells the client when the policy changes, and passes on everything else
// untouched. The caller sets the server's Stderr, and not its Stdin or Stdout.
//
// It returns when the server has ended, and ends it if in ends or ctx is done.
// If the server failed, the error is an [*exec.ExitError].
func Proxy(ctx context.Context, name string, server *exec.Cmd, in io.Reader, out io.Writer, opts *Options) error {
	if name == "" {
		return errors.New("the server needs a name, the one in mcp__NAME__tool")
	}
	o := *cmp.Or(opts, &Options{})
	o.Dir = cmp.Or(locate(o.Dir, "."), o.Dir)
	p := &proxy{name: name, policies: newSource(&o), out: out}
	p.filter = relay.New(p.refusal)
	p.refresh()
	toServer, err := server.StdinPipe()
	if err != nil {
		return err
	}
	// Our own pipe, since the one from StdoutPipe closes before it has been read.
	fromServer, serverOut, err := os.Pipe()
	if err != nil {
		return err
	}
	defer fromServer.Close()
	server.Stdout = serverOut
	running, err := child.Start(server)
	if err = errors.Join(err, serverOut.Close()); err != nil {
		return fmt.Errorf("cannot start the server: %w", err)
	}
	clientDone, serverDone := make(chan struct{}), make(chan struct{})
	go func() { defer close(clientDone); p.relayClient(in, toServer) }()
	go func() { defer close(serverDone); p.relayServer(fromServer) }()
	patience := lastWords
	for alive := true; alive; {
		select {
		case <-time.After(policyEvery):
			p.refresh()
			continue
		case <-ctx.Done():
			patience = 0
		case <-clientDone:
		case <-serverDone:
		case <-running.Done():
		}
		alive = false
	}
	_ = toServer.Close()
	err = running.End(patience)
	_ = fromServer.SetReadDeadline(time.Now().Add(lastWords)) // a stray process may hold the pipe
	select {
	case <-serverDone:
	case <-ctx.Done():
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

type proxy struct {
	name     string
	policies *source
	policy   atomic.Pointer[retune.Policy]
	filter   *relay.Filter

	writing sync.Mutex
	out     io.Writer
}

func (p *proxy) refusal(tool string) string {
	rule := host.CheckTool(p.policy.Load(), reader.MCPName(p.name, tool))
	if rule == nil {
		return ""
	}
	return refusal(rule)
}

// refresh reads the policy, and tells the client if it has changed.
func (p *proxy) refresh() {
	policy, _, _ := p.policies.current()
	now := cmp.Or(policy, &retune.Policy{})
	if old := p.policy.Swap(now); old != nil && (!slices.Equal(old.Blocked, now.Blocked) || !slices.Equal(old.Allowed, now.Allowed)) {
		go p.send(p.filter.ListChanged()) // a client that is not reading must not hold up the end
	}
}

func (p *proxy) send(line []byte) bool {
	if len(line) == 0 {
		return true
	}
	p.writing.Lock()
	defer p.writing.Unlock()
	_, err := p.out.Write(line)
	return err == nil
}

func (p *proxy) relayClient(in io.Reader, toServer io.Writer) {
	eachLine(in, func(line []byte) bool {
		p.refresh()
		forward, answer := p.filter.FromClient(line)
		if len(forward) > 0 {
			if _, err := toServer.Write(forward); err != nil {
				return false
			}
		}
		return p.send(answer)
	})
}

func (p *proxy) relayServer(fromServer io.Reader) {
	eachLine(fromServer, func(line []byte) bool { return p.send(p.filter.FromServer(line)) })
}

// eachLine hands on lines of any length until use returns false.
func eachLine(r io.Reader, use func(line []byte) bool) {
	lines := bufio.NewReaderSize(r, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 && !use(line) || err != nil {
			return
		}
	}
}
