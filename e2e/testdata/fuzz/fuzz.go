// Package fuzz gives an exported package's decoders hostile and damaged bytes. It is copied
// into the module of that package, with package hostile.
package fuzz

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/depot/hostile"
)

// A Package is an export's functions. A columnar format has only Write and Read.
type Package[T any] struct {
	Marshal        func(*T) ([]byte, error)
	Unmarshal      func([]byte, *T) error
	MarshalBatch   func(*[]T) ([]byte, error)
	UnmarshalBatch func([]byte, *[]T) error
	Write          func(io.Writer, []T) error
	Read           func(io.Reader, []T) ([]T, error)
}

func fail(format string, args ...any) {
	fmt.Printf(format+"\n", args...)
	os.Exit(1)
}

func must[T any](v T, err error) T {
	if err != nil {
		fail("%v", err)
	}
	return v
}

func capMemory() {
	held := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(held); held[0].Value.Uint64() > 1<<30 {
			fail("more than 1 GiB is in use")
		}
	}
}

// Run prints the first fault and exits, if there is one. chain, if set, returns a value of
// some depth. The program's second argument is the number of random inputs.
func (p Package[T]) Run(value T, chain func(depth int) (T, error)) {
	go capMemory()
	debug.SetMaxStack(128 << 20)
	write := func(records ...T) ([]byte, error) {
		var out bytes.Buffer
		err := p.Write(&out, records)
		return out.Bytes(), err
	}
	read := func(data []byte) ([]T, error) { return p.Read(bytes.NewReader(data), nil) }

	attack("Read", value, chain, func(v T) ([]byte, error) { return write(v) }, func(data []byte) error { _, err := read(data); return err })
	cut(must(write(value, value, value)), read)
	if p.Marshal == nil {
		return
	}
	attack("Unmarshal", value, chain, func(v T) ([]byte, error) { return p.Marshal(&v) }, func(data []byte) error { return p.Unmarshal(data, new(T)) })
	attack("UnmarshalBatch", value, chain, func(v T) ([]byte, error) { return p.MarshalBatch(&[]T{v}) },
		func(data []byte) error { return p.UnmarshalBatch(data, new([]T)) })

	var zero, fresh, used T
	err := p.Unmarshal(must(p.Marshal(&value)), &used)
	for _, target := range []*T{&fresh, &used} {
		must(0, p.Unmarshal(must(p.Marshal(&zero)), target))
	}
	if err != nil || !reflect.DeepEqual(fresh, used) {
		fail("a used target gives %+v, %v", used, err)
	}
}

// Swells checks that a small file cannot make its reader allocate what many records take, though it be
// valid, and that the writer does not make such a file.
func (p Package[T]) Swells(many func() []T, allowance *int64) {
	usual, records := *allowance, many()
	for _, whenWritten := range []int64{1 << 40, usual} {
		var file bytes.Buffer
		*allowance = whenWritten
		err := p.Write(&file, records)
		if *allowance = usual; err != nil && whenWritten == usual {
			continue
		}
		must(0, err)
		allocated := hostile.Allocated(func() { _, err = p.Read(bytes.NewReader(file.Bytes()), nil) })
		if allocated > max(256e6, 25_600*uint64(file.Len())) || err != nil && whenWritten == usual {
			fail("Read allocates %d MB for %d bytes, and returns %v", allocated/1e6, file.Len(), err)
		}
	}
	records = nil
	debug.FreeOSMemory()
}

func attack[T any](name string, value T, chain func(int) (T, error), encode func(T) ([]byte, error), decode func([]byte) error) {
	try := func(data []byte) (err error) {
		allocated := hostile.Allocated(func() {
			if err = decode(bytes.Clone(data)); err != nil {
				_ = fmt.Sprint(err) // as its caller would
			}
		})
		if allocated > 3*hostile.Allowance(len(data)) {
			fail("%s allocates %d MB for %d bytes: %.600q", name, allocated>>20, len(data), data)
		}
		return err
	}
	valid := must(encode(value))
	must(0, try(valid))

	for data := range hostile.Lengths(valid, 150) {
		_ = try(data)
	}
	_ = try([]byte("\x81\xa5Items\xdd\xff\xff\xff\xff"))
	_ = try(hostile.SharedTables(30))
	for data := range hostile.Skipped(5_000_000) {
		_ = try(data)
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range must(strconv.Atoi(os.Args[2])) {
		_ = try(damage(r, valid))
	}

	if chain == nil {
		return
	}
	atDepth := func(depth int) ([]byte, error) {
		v, err := chain(depth)
		if err != nil {
			return nil, err
		}
		return encode(v)
	}
	if data, err := atDepth(60); err == nil {
		must(0, try(data))
	}
	for _, depth := range []int{990, 1990, 4100, 70_000} {
		if data, err := hostile.Deep(atDepth, depth); err == nil && try(data) == nil && depth == 70_000 {
			fail("%s follows %d levels of nesting", name, depth)
		}
	}
}

func damage(r *rand.Rand, valid []byte) []byte {
	data := bytes.Clone(valid)
	for range 1 + r.IntN(4) {
		at := r.IntN(len(data))
		part := data[at:min(len(data), at+1+r.IntN(8))]
		switch r.IntN(5) {
		case 0:
			data[at] ^= 1 << r.IntN(8)
		case 1:
			data[at] = byte(r.Uint32())
		case 2:
			copy(part, bytes.Repeat([]byte{[]byte{0, 0x7f, 0x80, 0xff}[r.IntN(4)]}, len(part)))
		case 3:
			data = slices.Insert(data, r.IntN(len(data)), bytes.Clone(part)...)
		default:
			data = append(data[:at+1], data[at+len(part):]...)
		}
	}
	return data
}

// cut checks that a file of three records that is cut short gives an error, unless the cut
// falls between two records.
func cut[T any](file []byte, read func([]byte) ([]T, error)) {
	whole := must(read(file))
	accepted := map[int]int{} // by the number of records
	for end := range file {
		records, err := read(file[:end])
		if err != nil {
			continue
		}
		// There may be a header or a line's end on either side of the cut.
		if accepted[len(records)]++; accepted[len(records)] > 2 || len(records) > 0 && !reflect.DeepEqual(records, whole[:len(records)]) {
			fail("Read takes %d of %d bytes for %d records", end, len(file), len(records))
		}
	}
}

// Refuses checks that a head and so many copies of a part are refused for a reason.
func Refuses[T any](unmarshal func([]byte, *T) error, head, part string, count int, reason string) {
	if err := unmarshal([]byte(head+strings.Repeat(part, count)), new(T)); err == nil || !strings.Contains(err.Error(), reason) {
		fail("%d times %q gives %v", count, part, err)
	}
}
