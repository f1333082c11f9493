package swap

import (
	"context"
	"os"

	"serbench/internal/gotool"
	"serbench/internal/measure"
	"serbench/internal/module"
	"serbench/worker/check/compat"
	"serbench/worker/finding"
	"serbench/worker/protocol"
)

// tryGo checks, tests and times the module as another version of Go builds it.
func (s *swapper) tryGo(ctx context.Context, t *target) error {
	setting := "GOTOOLCHAIN=" + t.name
	upgraded, _ := tree(s.Module, nil, setting) // with no files, it cannot fail
	if err := s.compile(ctx, upgraded); err != nil {
		return err
	}
	temp, err := os.MkdirTemp(s.Temp, "go")
	if err != nil {
		return err
	}
	builder := s.config.NewBuilder(temp)
	builder.MoveTo(gotool.Place{Settings: []string{setting}})
	if err := builder.Join(ctx); err != nil {
		return err
	}
	before, err := s.workers(ctx, module.Recipe{Entries: s.Baselines()})
	if err != nil {
		return err
	}
	after, err := s.workers(ctx, module.Recipe{Entries: s.Baselines(), Builder: builder})
	if err != nil {
		return err
	}

	same := map[*module.Type]*module.Type{}
	for _, typ := range s.Checked() {
		same[typ] = typ
	}
	// What differs between two processes of one build, such as the current time, is not the upgrade's doing.
	noise, err := module.Exchange(ctx, before, before, same, protocol.Exchange{Transcribed: true})
	if err != nil {
		return err
	}
	verdicts, err := module.Exchange(ctx, before, after, same, protocol.Exchange{Transcribed: true})
	if err != nil {
		return err
	}
	for _, typ := range s.Checked() {
		switch v := verdicts[typ]; {
		case v.Err != "":
			s.report(t, typ, measure.Died(v, finding.Error, ""))
		case v.Compared == 0:
			typ.Unchecked = "could not be compared between the two versions of Go"
		default:
			s.report(t, typ, s.WeighErrors(compat.Beyond(noise[typ].Findings, v.Findings)))
		}
	}
	if s.config.Test {
		if err := s.testAfter(ctx, t, upgraded); err != nil {
			return err
		}
	}
	return s.time(ctx, t, func(typ *module.Type) []side { return []side{{before, typ.Baseline}, {after, typ.Baseline}} })
}
