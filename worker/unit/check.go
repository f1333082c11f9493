package unit

// A Check is a question about a codec that is answered on the user's own type.
type Check string

// The checks.
const (
	Inspect          Check = "inspect"            // what it writes, and who could read that
	CompareRecords   Check = "compare-records"    // whether it does as the baseline does with the records
	CompareEdgeCases Check = "compare-edge-cases" // the same, with edge cases
	CompareStreams   Check = "compare-streams"    // the same, through its Encoder and Decoder
	CompareCalls     Check = "compare-calls"      // all three, as far as a module's calls need them
	FindOptions      Check = "find-options"       // which of its options make it do as the baseline does
	Concurrency      Check = "concurrency"        // whether it works when goroutines share it
)
