package render

import (
	"fmt"
	"io"
	"os"
)

// Progress returns a function that keeps one line of progress on w, and clears
// it at the end. It is nil unless w is a terminal.
func Progress(w io.Writer) func(read, total int64) {
	if !NewPage(w).IsTerminal() || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return func(read, total int64) {
		line := ""
		if read < total {
			line = fmt.Sprintf("reading: %d%% of %d MB", 100*read/total, total/1e6)
		}
		// The cursor goes back to the start, so other output writes over the line.
		fmt.Fprint(w, "\r\x1b[K"+line+"\r")
	}
}
