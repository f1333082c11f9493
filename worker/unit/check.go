package unit

// A Check is a question about a codec that is answered on the user's own type.
type Check string

// The checks.
const (
	Inspect      Check = "inspect"       // what it writes, and who could read that
	CrossRecords Check = "cross-records" // whether it does as the baseline does with the records
	CrossEdges   Check = "cross-edges"   // the same, with edge inputs
)
