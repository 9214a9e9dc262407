// Package input turns files as people really save them into JSON records. It
// undoes compression and text encodings, and finds where each record ends.
package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxDecompressed is the most bytes that one compressed file may unpack to.
const MaxDecompressed = 4 << 30

// maxWindow caps the memory that a zstd frame may ask for.
const maxWindow = 128 << 20

// Text is a file's content as UTF-8.
type Text struct {
	io.Reader
	// Recoded says that offsets in the text are not offsets in the file.
	Recoded bool
	release func()
}

// Close releases the decompressor. It does not close the source.
func (t *Text) Close() {
	if t.release != nil {
		t.release()
	}
}

// Decode tells gzip, zstd and UTF-16 from the first bytes of r and undoes them.
// A UTF-8 byte order mark is left for the Splitter, so that offsets hold.
func Decode(r io.Reader) (*Text, error) {
	head, r, err := peek(r)
	if err != nil {
		return nil, err
	}
	text := &Text{Reader: r}
	switch {
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}):
		z, err := gzip.NewReader(r)
		if err != nil {
			return nil, fmt.Errorf("damaged gzip data: %w", err)
		}
		text = &Text{Reader: &unpacked{r: z, kind: "gzip"}, Recoded: true}
	case isZstd(head):
		z, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, fmt.Errorf("damaged zstd data: %w", err)
		}
		text = &Text{Reader: &unpacked{r: z, kind: "zstd"}, Recoded: true, release: z.Close}
	}
	if text.Recoded {
		if head, text.Reader, err = peek(text.Reader); err != nil {
			text.Close()
			return nil, err
		}
	}
	if order, ok := utf16Order(head); ok {
		text.Reader = transform.NewReader(text.Reader, unicode.UTF16(order, unicode.UseBOM).NewDecoder())
		text.Recoded = true
	}
	return text, nil
}

// ReadAll returns the whole of a small file as UTF-8 without a byte order mark.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	text, err := Decode(r)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	data, err := io.ReadAll(io.LimitReader(text, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("larger than %d MiB, which is the limit", limit>>20)
	}
	return bytes.TrimPrefix(data, []byte(bom)), nil
}

func peek(r io.Reader) ([]byte, io.Reader, error) {
	head := make([]byte, 4)
	n := 0
	for n < len(head) {
		got, err := r.Read(head[n:])
		n += got
		if errors.Is(err, io.EOF) {
			return head[:n], bytes.NewReader(head[:n]), nil
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return head, io.MultiReader(bytes.NewReader(head), r), nil
}

// isZstd also knows the skippable frame that parallel compressors write first.
func isZstd(head []byte) bool {
	return len(head) == 4 && (string(head) == "\x28\xb5\x2f\xfd" || head[0]&0xf0 == 0x50 && string(head[1:]) == "\x2a\x4d\x18")
}

// utf16Order knows UTF-16 by its byte order mark, or by two ASCII characters.
func utf16Order(head []byte) (unicode.Endianness, bool) {
	ascii := func(a, b int) bool {
		return len(head) == 4 && head[a] == 0 && head[a+2] == 0 && head[b] != 0 && head[b+2] != 0
	}
	switch {
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}), ascii(1, 0):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(head, []byte{0xfe, 0xff}), ascii(0, 1):
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}

// unpacked holds a decompressor to MaxDecompressed and names it in errors.
type unpacked struct {
	r    io.Reader
	kind string
	n    int64
}

func (u *unpacked) Read(p []byte) (int, error) {
	n, err := u.r.Read(p)
	if u.n += int64(n); u.n > MaxDecompressed {
		return 0, fmt.Errorf("unpacks to more than %d GiB, which is the limit; unpack it first", MaxDecompressed>>30)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("damaged %s data: %w", u.kind, err)
	}
	return n, err
}
