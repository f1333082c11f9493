package timing

import (
	"testing"
	"time"
)

func TestRowsPayTheSameForARequestAndForAByte(t *testing.T) {
	// The server takes 1,000 ns, and 1 ns a byte. Chance adds 400 to one row's, and spares another's.
	calls := func(bytes int, work, luck time.Duration) Calls {
		wait := 1000 + time.Duration(bytes) + luck
		return Calls{Request: "SET", Bytes: bytes, Waits: []time.Duration{wait}, Whole: []time.Duration{wait + work}, idle: []time.Duration{1000}}
	}
	fast, slow, large := calls(100, 10, 400), calls(100, 50, -400), calls(5000, 10, 0)
	l := fitLinks([]runner{{tallies: []tally{{calls: fast}, {calls: slow}}}, {tallies: []tally{{calls: large}, {}}}})["SET"]
	if got := [3]float64{fast.each(l), slow.each(l), large.each(l)}; got != [3]float64{1110, 1150, 6010} {
		t.Errorf("got %v", got)
	}
}
