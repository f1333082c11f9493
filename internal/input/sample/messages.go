package sample

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file reads protobuf messages in their wire format.

func binaryExtensions() []string { return []string{".pb", ".bin", ".binpb"} }

// isBinary reports whether a sample of messages is no text. A field's tag is most often a
// control character, and no text holds those.
func isBinary(name string, in *bufio.Reader) bool {
	head, _ := in.Peek(in.Size()) // a failure recurs
	if isTextFile(name, head) {
		return false
	}
	return slices.Contains(binaryExtensions(), extension(name)) || !opensJSON.Match(bytes.TrimSpace(head)) || hasControls(head)
}

// readMessages reads messages that are each behind a varint length, or else a single one.
func readMessages(src *source, in io.Reader, o Options) (*Sample, error) {
	start, err := io.ReadAll(io.LimitReader(in, MaxRecordBytes+1))
	if err != nil {
		return nil, src.fault(0, "%v", err)
	}
	if o.Stored.Path != "" && bytes.HasPrefix(start, []byte{0}) { // a big-endian length would be read as empty messages
		return copyStored(src, io.MultiReader(bytes.NewReader(start), in), o)
	}
	records := newReservoir[Record](o)
	offer := func(data []byte) {
		records.offer(false, func() (Record, int) { return Record{records.seen, base64.StdEncoding.EncodeToString(data)}, len(data) })
	}
	unread := bytes.NewReader(start)
	if err := eachDelimited(src, bufio.NewReader(io.MultiReader(unread, in)), offer); err != nil {
		if len(start) > MaxRecordBytes || !isMessage(start) {
			if o.Stored.HasBaseline && (len(start) <= MaxRecordBytes || unread.Len() > 0) {
				return copyStored(src, io.MultiReader(bytes.NewReader(start), in), o)
			}
			return nil, src.fault(0, "message %d %v; a sample of messages is protojson, or binary with a varint length before each; "+
				"for other stored bytes, name their codec with -baseline", records.seen+1, err)
		}
		records = newReservoir[Record](o)
		offer(start)
	}
	sample, _ := records.items(func(Record) bool { return false })
	return &Sample{Records: sample, Total: records.seen, IsBinary: true, Type: o.Target}, src.ctx.Err()
}

func eachDelimited(src *source, in *bufio.Reader, each func(data []byte)) error {
	var data bytes.Buffer
	for src.ctx.Err() == nil {
		size, err := binary.ReadUvarint(in)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("has no length: %w", err)
		case size > MaxRecordBytes:
			return fmt.Errorf("would be larger than the limit of %d MB", MaxRecordBytes/1_000_000)
		}
		data.Reset()
		if _, err := io.CopyN(&data, in, int64(size)); err != nil {
			return errors.New("is cut short")
		}
		if !isMessage(data.Bytes()) {
			return errors.New("is not in protobuf's wire format")
		}
		each(data.Bytes())
	}
	return nil
}

func isMessage(data []byte) bool {
	for len(data) > 0 {
		_, _, n := protowire.ConsumeField(data)
		if n < 0 {
			return false
		}
		data = data[n:]
	}
	return true
}
