// Package concurrency finds out whether a library works when goroutines share it.
//
// The fastest libraries use package unsafe, and keep pools and caches of compiled code. Their rare crashes
// come from first use by several goroutines at once, from a stack that moves during a call, and from the
// collector seeing a bad pointer. This check provokes all three. serbench runs it in a build with the
// compiler's checkptr instrumentation, which makes a bad pointer fatal at once.
package concurrency

import (
	"cmp"
	"reflect"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"serbench/support/values"
	"serbench/worker/check/compat"
	"serbench/worker/codec"
	"serbench/worker/finding"
)

const (
	goroutines = 8
	rounds     = 2
)

// Check returns what goes wrong when goroutines write the records and read their bytes at once. It has
// to come before any other use of the codec on this type. A crash may well end the process.
func Check(c codec.Dynamic, records []reflect.Value) finding.List {
	defer debug.SetGCPercent(debug.SetGCPercent(25))
	results := make([][]compat.Reading, goroutines*rounds)
	for round := range rounds { // a new goroutine has a small stack again
		var group sync.WaitGroup
		for g := range goroutines {
			own := make([]reflect.Value, len(records)) // a type's methods may change their value
			for i, record := range records {
				own[i] = c.Model.ShallowCopy(record)
				values.Rewrite(own[i], nil)
			}
			group.Go(func() {
				for i, record := range own {
					at := round*goroutines + g
					results[at] = append(results[at], atDepth((i*goroutines+g)*7%64, func() compat.Reading { return roundTrip(c, record) }))
				}
			})
		}
		collect()
		group.Wait()
	}

	var all compat.Tally
	comparer := compat.NewComparer(c)
	for i, record := range records {
		want := roundTrip(c, record)
		if len(compat.Readings(comparer, finding.Reading, want, roundTrip(c, record))) > 0 {
			continue // it varies without any concurrency
		}
		for _, got := range results {
			found := compat.Readings(comparer, finding.Reading, want, got[i])
			for i := range found {
				found[i].Path = cmp.Or(found[i].Path, values.WholeRecord)
			}
			all.Add("concurrent use", 0, found)
		}
	}
	return all.Findings()
}

// collect allocates enough to make a cycle begin, and sleeps until one has ended, so that a bad pointer is blamed
// on this codec. runtime.GC would then spin until the sweep is done, which takes longer than the check itself
// when workers compete for the cores.
func collect() {
	heap := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/cycles/total:gc-cycles"}}
	metrics.Read(heap)
	goal, live, cycles := heap[0].Value.Uint64(), heap[1].Value.Uint64(), heap[2].Value.Uint64()
	runtime.KeepAlive(make([]byte, max(goal, live)-live))
	for ; heap[2].Value.Uint64() == cycles; metrics.Read(heap[2:]) {
		time.Sleep(100 * time.Microsecond)
	}
}

func roundTrip(c codec.Dynamic, record reflect.Value) compat.Reading {
	data, err := c.Write(record.Addr())
	if err != nil {
		return compat.Reading{Err: err}
	}
	return compat.Read(c, data)
}

// atDepth calls f below so many frames, so that the stack grows at different points of its work.
func atDepth(frames int, f func() compat.Reading) compat.Reading {
	if frames == 0 {
		return f()
	}
	return atDepth(frames-1, f)
}
