package trace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/repick/repick/internal/input"
	"github.com/repick/repick/internal/reader"
)

// A Stream reads one transcript while it is being written, and gives each call
// when it ends. It keeps no finished calls, and can be saved and resumed in
// another process.
type Stream struct {
	d       *decoding
	settled int
	recoded bool
}

// NewStream returns a stream at the start of a transcript. The name is used in
// calls and errors; nothing is opened.
func NewStream(name string) *Stream {
	d := newDecoding(name, "", &input.Splitter{})
	d.log.CallsOnly = true
	return &Stream{d: d}
}

// Offset is where in the file the next reader must start: after the last whole
// record. It is -1 for a compressed or UTF-16 file, which can only be read in one go.
func (s *Stream) Offset() int64 {
	if s.recoded {
		return -1
	}
	return s.d.split.Offset
}

// Calls reads r to its end and yields the calls that end, in that order. A
// record that is still being written is left for the next reader, or for
// [Stream.End]. It stops after an error, and the stream is then of no more use.
func (s *Stream) Calls(r io.Reader) iter.Seq2[Call, error] {
	return func(yield func(Call, error) bool) {
		s.d.split.Reset(s.d.split.Position)
		if s.Offset() == 0 {
			text, err := input.Decode(r)
			if err != nil {
				yield(Call{}, unreadable(s.d.name, err))
				return
			}
			defer text.Close()
			r, s.recoded = text, text.Recoded
		}
		chunk := make([]byte, chunkSize/4)
		var err error
		for {
			for call := range s.ended {
				if !yield(call, nil) {
					return
				}
			}
			if err != nil {
				break
			}
			err = s.d.feed(r, chunk)
		}
		if !errors.Is(err, io.EOF) {
			yield(Call{}, err)
		}
	}
}

func (s *Stream) ended(yield func(Call) bool) {
	for log := &s.d.log; len(log.Done) > 0; {
		c := log.Done[0]
		log.Done = log.Done[1:]
		call := finish(c, s.session(log.Sessions[c.Session]).ID, s.d.name)
		call.Settled = s.settled
		s.settled++
		if !yield(call) {
			return
		}
	}
}

// End says that nothing more will be written, and returns the calls that end
// with the transcript.
func (s *Stream) End() ([]Call, error) {
	err := s.d.end()
	return slices.Collect(s.ended), err
}

// Skipped returns the lines that were skipped so far.
func (s *Stream) Skipped() []Problem { return slices.Clone(s.d.damaged) }

// CutOff says, after [Stream.End], why the agent stopped before it was done, if it did.
func (s *Stream) CutOff() string {
	if sessions := s.d.log.Sessions; len(sessions) > 0 {
		return sessions[0].CutOff
	}
	return ""
}

// Sessions returns the sessions and subagents met so far, without calls or usage.
func (s *Stream) Sessions() []Session {
	sessions := make([]Session, len(s.d.log.Sessions))
	for i, raw := range s.d.log.Sessions {
		sessions[i] = s.session(raw)
	}
	return sessions
}

func (s *Stream) session(raw *reader.Session) Session {
	name := s.d.name
	if name == stdin {
		name = "stdin"
	}
	session := Session{ID: sessionID(raw, name), Parent: raw.Parent, Agent: s.d.format.Agent, File: s.d.name}
	if s.d.format.Strict {
		session.ID = Signature(exportedTask(s.d.format, raw))
	}
	if raw.Subagent && raw.Parent == "" {
		session.Parent = sessionID(s.d.log.Sessions[0], name)
	}
	return session
}

// streamVersion changes with the saved form of a stream or of any decoder.
const streamVersion = 1

type savedStream struct {
	Version           int
	Format            string
	Position          input.Position
	Decoder           json.RawMessage
	Log               *reader.Log
	Damaged           []Problem
	Settled, Unproven int
	Stray             int
}

// MarshalBinary saves the stream. The result is a cache: it holds the commands
// of calls that have not ended, and another version of this package may refuse it.
func (s *Stream) MarshalBinary() ([]byte, error) {
	if s.recoded {
		return nil, fmt.Errorf("%s: a compressed or UTF-16 file cannot be resumed", s.d.name)
	}
	saved := savedStream{
		Version: streamVersion, Position: s.d.split.Position, Log: &s.d.log,
		Damaged: s.d.damaged, Settled: s.settled, Unproven: s.d.unproven, Stray: s.d.stray,
	}
	if s.d.format != nil {
		state, err := json.Marshal(s.d.decoder)
		if err != nil {
			return nil, err
		}
		saved.Format, saved.Decoder = s.d.format.Name, state
	}
	return json.Marshal(saved)
}

// UnmarshalBinary restores a saved stream. After an error, start a new one.
func (s *Stream) UnmarshalBinary(data []byte) error {
	d := NewStream("").d
	saved := savedStream{Log: &d.log}
	if err := json.Unmarshal(data, &saved); err != nil {
		return fmt.Errorf("saved stream: %w", err)
	}
	at := slices.IndexFunc(formats, func(f *reader.Format) bool { return f.Name == saved.Format && f.New != nil })
	if saved.Version != streamVersion || at < 0 && (saved.Format != "" || len(d.log.Sessions) > 0) || !d.log.Sound() {
		return errors.New("saved stream: damaged, or from another version")
	}
	if at >= 0 {
		d.format, d.decoder = formats[at], formats[at].New()
		if err := json.Unmarshal(saved.Decoder, d.decoder); err != nil {
			return fmt.Errorf("saved stream: %w", err)
		}
	}
	d.split.Reset(saved.Position)
	d.name, d.damaged, d.unproven, d.stray = d.log.File, saved.Damaged, saved.Unproven, saved.Stray
	*s = Stream{d: d, settled: saved.Settled}
	return nil
}
