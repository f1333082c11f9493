package module

import (
	"context"
	"maps"
	"os"
	"slices"

	"serbench/internal/enums"
	"serbench/worker/check/compat"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Exchange has each of the reader's types read what its counterpart among the writer's wrote.
func Exchange(ctx context.Context, writer, reader *Workers, counterparts map[*Type]*Type, x protocol.Exchange) (_ map[*Type]protocol.Verdict, err error) {
	if x.Dir, err = os.MkdirTemp(reader.Temp, "exchange"); err != nil {
		return nil, err
	}
	of := func(t *Type) []unit.Unit { return []unit.Unit{{Codec: t.Baseline, Type: t.Name}} }
	job := writer.Job(protocol.Leave)
	x.Declared = job.Exchange.Declared
	job.Exchange = x
	isRead := map[*Type]bool{}
	for _, t := range counterparts {
		isRead[t] = true
	}
	writing := slices.DeleteFunc(slices.Clone(writer.Types), func(t *Type) bool { return !isRead[t] })
	written, err := writer.Run(ctx, "writing each type", job, writing, of)
	if err != nil {
		return nil, err
	}

	job = reader.Job(protocol.Collect)
	job.Exchange = x
	job.Exchange.Moved, _ = enums.Renumbered(writer.constants, reader.constants)
	var reading []*Type
	for _, t := range reader.Types {
		if other := counterparts[t]; other != nil && written[of(other)[0]].Compared > 0 {
			usage := job.Types[t.Name]
			usage.Written = other.Name
			job.Types[t.Name], reading = usage, append(reading, t)
		}
	}
	read, err := reader.Run(ctx, "reading each type", job, reading, of)
	verdicts := map[*Type]protocol.Verdict{}
	for _, t := range reading {
		verdicts[t] = read[of(t)[0]]
	}
	return verdicts, err
}

// A crossing is what two revisions of a type made of each other's bytes.
type crossing struct {
	// forward is of the new code on old bytes, and backward of the old code on new bytes.
	forward, backward protocol.Verdict
	// isWriteOnly is set if the old code cannot read its own bytes. Then forward compares what both write, if
	// they can be given the same values.
	isWriteOnly bool
}

// crossRead returns the crossing of each new type, given its old self.
func crossRead(ctx context.Context, older, newer *Workers, pairs map[*Type]*Type) (map[*Type]crossing, error) {
	var err error
	exchange := func(writer, reader *Workers, counterparts map[*Type]*Type, x protocol.Exchange) (found map[*Type]protocol.Verdict) {
		if err == nil && len(counterparts) > 0 {
			found, err = Exchange(ctx, writer, reader, counterparts, x)
		}
		return found
	}
	// Stored bytes may hold any value. New code writes only those that it is given.
	forward := exchange(older, newer, pairs, protocol.Exchange{Extremes: true})
	reversed, doubtful := map[*Type]*Type{}, map[*Type]*Type{}
	for is, was := range pairs {
		if reversed[was] = is; len(forward[is].Findings) > 0 {
			doubtful[was] = was
		}
	}
	backward := exchange(newer, older, reversed, protocol.Exchange{})
	own := exchange(older, older, doubtful, protocol.Exchange{Extremes: true})

	all, unchanged, unchangedOld := map[*Type]crossing{}, map[*Type]*Type{}, map[*Type]*Type{}
	for is, was := range pairs {
		c := crossing{forward[is], backward[was], forward[is].Compared == 0 && forward[is].Err == ""}
		if len(own[was].Findings) > 0 {
			c.forward.Findings = c.forward.Findings.Where(func(f finding.Finding) bool { return !slices.Contains(own[was].Findings.Paths(), f.Path) })
			c.backward.Findings = c.backward.Findings.Where(func(f finding.Finding) bool { return !slices.Contains(own[was].Findings.Paths(), f.Path) })
			c.isWriteOnly = true
		}
		if all[is] = c; c.isWriteOnly && maps.Equal(was.fields, is.fields) {
			unchanged[is], unchangedOld[was] = was, was
		}
	}
	written := exchange(older, newer, unchanged, protocol.Exchange{Transcribed: true})
	noise := exchange(older, older, unchangedOld, protocol.Exchange{Transcribed: true})
	for is, was := range unchanged {
		c, v := all[is], written[is]
		c.forward.Compared = max(c.forward.Compared, v.Compared)
		c.forward.Findings = append(c.forward.Findings, compat.Beyond(noise[was].Findings, v.Findings).Where(func(f finding.Finding) bool {
			return f.Step == finding.Writing && f.EdgeCase == "" && (f.Kind == finding.Silent || f.Kind == finding.Refusal)
		})...)
		all[is] = c
	}
	return all, err
}
