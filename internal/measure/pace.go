package measure

import (
	"time"

	"serbench/worker/unit"
)

// A pace is how the rounds of a mode are run.
type pace struct {
	// rowTime is what a round spends on a row, unless one pass takes more.
	rowTime time.Duration
	// modeTime is the time within which the mode gets rounds beyond the fewest, if it runs alone.
	// sharedTime is that beside other modes, and keeps a run of three within a minute. briskTime is
	// that for [Timer.Brisk], and favours the modes that advice is drawn from.
	modeTime, sharedTime, briskTime time.Duration
	// baselineTurns is set if the baseline gets extra turns. At a file they would use up its
	// budget, and most of a key's time is a shared price.
	baselineTurns bool
	// oneReading is set if a pass gives a row only one slice, so that a round tells little.
	oneReading bool
}

func paceOf(mode unit.Mode) pace {
	const ms, s = time.Millisecond, time.Second
	switch mode {
	case unit.Message:
		return pace{rowTime: 25 * ms, modeTime: 11 * s, sharedTime: 9 * s, briskTime: 5 * s, baselineTurns: true}
	case unit.Redis:
		return pace{rowTime: 10 * ms, modeTime: 4 * s, sharedTime: 2500 * ms, briskTime: 3 * s}
	case unit.File:
		return pace{rowTime: 25 * ms, modeTime: 24 * s, sharedTime: 15 * s, briskTime: 5 * s, oneReading: true}
	}
	return pace{rowTime: 25 * ms, modeTime: 24 * s, sharedTime: 15 * s, briskTime: 3 * s, baselineTurns: true, oneReading: true}
}
