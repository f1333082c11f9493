package measure

import (
	"context"
	"slices"

	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Routed returns an executor for rows that are not all in one program. It splits a job by the
// program that programOf gives for each unit, and runs the parts one after another, starting with
// that of the first unit. A job without units goes to the program of the zero row.
func Routed[P comparable](programOf func(unit.Choice) P, executor func(P) Executor) Executor {
	return func(ctx context.Context, job protocol.Job, cpu int, each func(protocol.Event)) error {
		if len(job.Units) == 0 {
			return executor(programOf(unit.Choice{}))(ctx, job, cpu, each)
		}
		for rest := slices.Clone(job.Units); len(rest) > 0; {
			program := programOf(rest[0].Choice())
			job.Units = slices.DeleteFunc(slices.Clone(rest), func(u unit.Unit) bool { return programOf(u.Choice()) != program })
			rest = slices.DeleteFunc(rest, func(u unit.Unit) bool { return programOf(u.Choice()) == program })
			if err := executor(program)(ctx, job, cpu, each); err != nil {
				return err
			}
		}
		return nil
	}
}
