package input

import (
	"serbench/internal/input/gotype"
	"serbench/worker/protocol"
)

// A Workload is a built-in input: a Go type and a function that makes values of
// it, in a package under workloads. It takes the same path as a user's type.
type Workload struct {
	Name  string
	About string
	Defaults

	pkg, typ, generate string
}

// Defaults are the settings that an input has unless flags say otherwise.
type Defaults struct {
	Counts []int
	Modes  []string
}

// Workloads returns the built-in inputs, the default first.
func Workloads() []Workload {
	return []Workload{
		{
			Name: "users", About: "user accounts with nested structs, lists, maps and a time",
			Defaults: Defaults{Counts: []int{10_000}, Modes: []string{protocol.Message, protocol.Batch}},
			pkg:      "users", typ: "User", generate: "Generate",
		},
	}
}

func (w Workload) ref(name string) gotype.Ref {
	return gotype.Ref{Package: "serbench/workloads/" + w.pkg, Name: name}
}
