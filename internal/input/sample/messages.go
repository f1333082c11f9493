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
	if slices.Contains(slices.Concat(jsonExtensions(), csvExtensions()), extension(name)) || len(head) == 0 ||
		slices.ContainsFunc([]string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}, func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }) {
		return false
	}
	return slices.Contains(binaryExtensions(), extension(name)) || !opensJSON.Match(bytes.TrimSpace(head)) || bytes.ContainsFunc(head, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' })
}

// readMessages reads messages that are each behind a varint length, or else a single one.
func readMessages(src *source, in io.Reader, o Options) (*Sample, error) {
	start, err := io.ReadAll(io.LimitReader(in, MaxRecordBytes+1))
	if err != nil {
		return nil, src.fault(0, "%v", err)
	}
	records := newReservoir[Record](o)
	offer := func(data []byte) {
		records.offer(false, func() (Record, int) { return Record{records.seen, base64.StdEncoding.EncodeToString(data)}, len(data) })
	}
	if err := eachDelimited(src, bufio.NewReader(io.MultiReader(bytes.NewReader(start), in)), offer); err != nil {
		if len(start) > MaxRecordBytes || !isMessage(start) {
			return nil, src.fault(0, "message %d %v; a sample of messages is protojson, or binary with a varint length before each", records.seen+1, err)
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
