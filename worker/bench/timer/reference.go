package timer

// Reference returns a benchmark whose work never changes, so its time tells how fast the machine
// was. Like a codec it branches, copies and does sums. It calls no library and allocates
// nothing, so neither a version nor the user's data can move it.
//
// Saved results are compared by it: another piece of work would need another name there.
func Reference() Benchmark {
	var in, out [4096]byte
	state := uint32(1)
	for i := range in {
		state = state*1664525 + 1013904223
		in[i] = byte(state >> 24)
	}
	at := 0
	record := func() {
		for range 8 {
			at = (at + 61) % (len(in) - 64)
			field := in[at : at+8+int(in[at]&15)]
			copy(out[at:], field)
			for _, b := range field {
				if b < 0x20 {
					state++
				}
				state += uint32(b) ^ uint32(out[b])
			}
		}
		out[0] = byte(state)
	}
	return Benchmark{Ops: func(from, to int) []Op {
		return []Op{{Steady: true, Run: func(iterations int) error {
			for range iterations * (to - from) {
				record()
			}
			return nil
		}}}
	}}
}
