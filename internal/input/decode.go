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
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// MaxDecompressed is the most bytes that one compressed file may unpack to.
const MaxDecompressed = 4 << 30

// Past freeRatio bytes, a file may unpack to at most maxRatio times what has
// been read of it. Only endless repetition packs tighter.
const (
	freeRatio = 256 << 20
	maxRatio  = 500
)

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

// Decode tells gzip, zstd, UTF-16 and UTF-32 from the first bytes of r and undoes them.
// A UTF-8 byte order mark is left for the Splitter, so that offsets hold.
func Decode(r io.Reader) (*Text, error) {
	head, r, err := peek(r)
	if err != nil {
		return nil, err
	}
	text, packed := &Text{Reader: r}, &counted{r: r}
	switch {
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}):
		z, err := gzip.NewReader(packed)
		if err != nil {
			return nil, fmt.Errorf("damaged gzip data: %w", err)
		}
		text = &Text{Reader: &unpacked{r: z, kind: "gzip", packed: packed}, Recoded: true}
	case isZstd(head):
		z, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, fmt.Errorf("damaged zstd data: %w", err)
		}
		text = &Text{Reader: &unpacked{r: z, kind: "zstd", packed: packed}, Recoded: true, release: z.Close}
	}
	if text.Recoded {
		if head, text.Reader, err = peek(text.Reader); err != nil {
			text.Close()
			return nil, err
		}
	}
	if string(head) == "\xff\xfe\x00\x00" || string(head) == "\x00\x00\xfe\xff" {
		text.Reader = transform.NewReader(text.Reader, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder())
		text.Recoded = true
	} else if order, ok := utf16Order(head); ok {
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
	if int64(len(data)) > limit && limit < 1<<20 {
		return nil, fmt.Errorf("larger than %d KiB, which is the limit", limit>>10)
	} else if int64(len(data)) > limit {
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

type counted struct {
	r io.Reader
	n int64
}

func (c *counted) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	return n, err
}

// unpacked holds a decompressor to the limits and names it in errors.
type unpacked struct {
	r      io.Reader
	kind   string
	n      int64
	packed *counted
}

func (u *unpacked) Read(p []byte) (int, error) {
	n, err := u.r.Read(p)
	if u.n += int64(n); u.n > MaxDecompressed {
		return 0, fmt.Errorf("unpacks to more than %d GiB, which is the limit; unpack it first", MaxDecompressed>>30)
	}
	if u.n > freeRatio && u.n > maxRatio*u.packed.n {
		return 0, fmt.Errorf("unpacks to more than %d times its size, which is the limit; unpack it first", maxRatio)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("damaged %s data: %w", u.kind, err)
	}
	return n, err
}
