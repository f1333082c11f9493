package timer

import "time"

// This file has every number that the timer's results depend on. None is fitted to make a figure meet a
// target; tools/calibrate compares the results with plain loops.

// How long an operation runs.
const (
	// minSample is the least time for which an operation runs in a time slot. It is short so that all
	// benchmarks share each slow moment of the machine, and long beside a reading of the clock.
	minSample = 200 * time.Microsecond
	// minChunk is the least time between two looks at the clock, which keeps their cost negligible.
	minChunk = 50 * time.Microsecond
	// longSample is the least time for an operation whose iterations set off the collector. In a
	// shorter sample, a collection would always fall just inside or just outside it.
	longSample = 20 * time.Millisecond
	// longIteration is the time from which cold caches make no difference, so that no warm-up is needed.
	longIteration = 10 * time.Millisecond
	// benchmarksPerExtraSlot keeps the baseline's extra time slots to a small part of a round.
	benchmarksPerExtraSlot = 10
	// idleCalls is how many empty requests are made before each sample, to price a round trip. The
	// first only wakes the server, and the others give a median.
	idleCalls = 6
)

// The garbage collector.
const (
	// How full the heap is when the runtime starts to collect: at the least, and on the whole. In plain
	// loops, filling the room cost from 0.95 of a collection, for large buffers, to 1.45, for small objects.
	earliestTrigger, usualTrigger = 0.7, 0.85
	// triggerMargin allows for the spans that a sample takes and doesn't fill.
	triggerMargin = 0.1
	// nearlyEmpty is how full the heap may be for a collection to gain nothing.
	nearlyEmpty = 0.02
	// smallestHeap is the runtime's least goal, at GOGC=100.
	smallestHeap = 4 << 20
	// usualRoom is what is left of that for garbage in a program with one library.
	usualRoom = 7 << 19
	// A benchmark that leaves more than 1/leftoverShare of the live heap behind gives the next more room.
	leftoverShare = 8
	// slight is a part of an iteration's garbage that makes no difference.
	slight = 0.01
	// Before the peak is known, the heap is warmed for batchHeaps times its goal: a batch's bytes, its
	// buffers and its copy. mostGuessedHeap keeps that guess from taking much memory.
	batchHeaps, mostGuessedHeap = 3, 128 << 20
)

// Disturbances from the machine.
const (
	// probeTries is how often the speed probe runs for one reading, as the first finds the caches cold.
	probeTries = 3
	// steadyProbe is how far apart a round's readings may be for its samples to stand as they are.
	steadyProbe = 1.1
	// probePower tempers the readings. Sharing a core makes them 1.8 times as long, and most
	// codecs 1.6 to 2 times as slow.
	probePower = 0.85
	// probeReach is about how long a shared core keeps its speed. The readings at the ends of so long
	// a sample count half.
	probeReach = 50 * time.Millisecond
	// highestReading is the percentile above which a reading is taken to have been interrupted.
	highestReading = 90
	// The quickest 1/outlierShare of the readings are too brief a lull to say much, and as many of the
	// collections had no garbage to sweep.
	outlierShare = 20
	// usualExcess is how many times a typical iteration's time another may take by itself.
	usualExcess = 1.1
	// longestInterruption is the most that an interrupt or a switch of threads takes. A longer
	// stall may be the library's own.
	longestInterruption = time.Millisecond
)
