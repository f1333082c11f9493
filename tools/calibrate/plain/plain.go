// Package plain times libraries in testing.B loops, through none of serbench's code.
// Calibrate copies it next to a worker's generated adapters, and runs it there.
package plain

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"testing"
)

// A Library carries values of type T.
type Library[T any] struct {
	Name      string
	Marshal   func(*T) ([]byte, error)
	Unmarshal func([]byte, *T) error
}

// Of returns a library.
func Of[T any](name string, marshal func(*T) ([]byte, error), unmarshal func([]byte, *T) error) Library[T] {
	return Library[T]{name, marshal, unmarshal}
}

// Load returns the records of a JSON Lines file.
func Load[T any](path string) []T {
	data, err := os.ReadFile(path)
	var records []T
	if err == nil {
		err = json.Unmarshal(fmt.Appendf(nil, "[%s]", bytes.ReplaceAll(bytes.TrimSpace(data), []byte("\n"), []byte(","))), &records)
	}
	if err != nil {
		panic(err)
	}
	return records
}

// Run prints a line for each loop: the library, the operation, and the nanoseconds and
// allocations for a value. The loops take turns, or their ratios would be mostly noise.
func Run[T any](records []T, libraries ...Library[T]) {
	testing.Init()
	passes := flag.Int("passes", 1, "how often to run each loop")
	flag.Parse()
	leaveRoom()
	for range *passes {
		for _, i := range rand.Perm(2 * len(libraries)) {
			lib, op := libraries[i/2], [...]string{"encode", "decode"}[i%2]
			r := testing.Benchmark(func(b *testing.B) { loop(b, lib, op == "encode", records) })
			if r.N == 0 {
				fmt.Fprintln(os.Stderr, lib.Name, "cannot", op)
				os.Exit(1)
			}
			fmt.Println(lib.Name, op, float64(r.T)/float64(r.N), float64(r.MemAllocs)/float64(r.N))
		}
	}
}

// leaveRoom gives the heap the room that it has in a program with one library: 3.5 of the 4 MiB at
// which Go first collects. Here the tables of twenty would take up much of that.
func leaveRoom() {
	var stats runtime.MemStats
	for percent := 100; ; percent += 5 {
		debug.SetGCPercent(percent)
		runtime.GC()
		if runtime.ReadMemStats(&stats); stats.NextGC-stats.HeapAlloc >= 7<<19 {
			return
		}
	}
}

func loop[T any](b *testing.B, lib Library[T], encode bool, records []T) {
	var err error
	encoded, target := make([][]byte, len(records)), new(T)
	for i := range records {
		// Decoding too fills the library's pools, which a short run would otherwise count.
		if encoded[i], err = lib.Marshal(&records[i]); err != nil || !encode && lib.Unmarshal(encoded[i], new(T)) != nil {
			b.FailNow()
		}
	}
	for i := 0; b.Loop(); i++ {
		if i == len(records) {
			i = 0
		}
		if encode {
			_, err = lib.Marshal(&records[i])
		} else {
			var zero T
			*target = zero
			err = lib.Unmarshal(encoded[i], target)
		}
		if err != nil {
			b.FailNow()
		}
	}
}
