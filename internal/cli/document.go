package cli

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/klauspost/cpuid/v2"

	"serbench/internal/catalog"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/schema"
)

// startDocument fills in all that is known before anything is measured.
func (s *session) startDocument() {
	env := s.builder.Scratch.Env
	settings := map[string]string{
		"GOEXPERIMENT": env.GOEXPERIMENT, "GOAMD64": env.GOAMD64, "GOARM64": env.GOARM64, "CGO_ENABLED": env.CGO, "GOFLAGS": env.Tags(),
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	s.doc = &result.Document{
		Version: result.Version, Command: s.command, Serbench: version(), Started: time.Now().Truncate(time.Second), Seed: s.seed,
		Input: result.Input{Name: s.spec.Name, Values: s.input.Values},
		Environment: result.Environment{
			Go: env.GOVERSION, OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: runtime.NumCPU(),
			CPUModel: cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), "unknown CPU"), Settings: settings,
		},
		Baseline: catalog.Baseline, Probes: []result.Probe{}, Advice: []result.Advice{},
	}
	for _, e := range s.codecs {
		s.doc.Codecs = append(s.doc.Codecs, result.Codec{
			Name: e.Name, Label: e.Label, Format: e.Format.Name, Variant: e.Variant, Options: e.Options(),
			Generated: e.Emit != nil, CrossLanguage: e.Format.CrossLanguage, SelfDescribing: e.Format.SelfDescribing,
			Deprecated: e.Deprecated, Reference: e.Module == catalog.OwnModule,
		})
		if e.Caveat != "" {
			s.note(e.Caveat)
		}
	}
	for _, f := range schema.AccessPath(s.input.Type) {
		s.doc.Input.AccessField = strings.TrimPrefix(s.doc.Input.AccessField+"."+f.Name, ".")
	}
	if s.doc.Fsync = s.fsync; s.server != nil {
		s.doc.Environment.Redis = s.server.Version + map[bool]string{true: ", private, on the loopback interface", false: ", given by -redis-addr"}[s.server.Private]
	}
	s.note(s.input.Notes...)
	s.noteOwnMethods()
}

func (s *session) note(notes ...string) {
	for _, note := range notes {
		if note = printable.Line(note); !slices.Contains(s.doc.Notes, note) {
			s.doc.Notes = append(s.doc.Notes, note)
		}
	}
}

// noteOwnMethods says which rows are timed on the user's code as well as the library's.
func (s *session) noteOwnMethods() {
	var order []string
	rows := map[string][]string{} // by the list of methods that they call
	for _, e := range s.codecs {
		if e.Variant != "" && !s.named {
			continue
		}
		var methods []string
		for _, t := range e.Delegates(s.input.Type) {
			methods = append(methods, t.String()+"."+(t.Methods&e.Calls).Preferred().Marshal)
		}
		if list := printable.List(methods, 6); list != "" {
			if rows[list] = append(rows[list], e.Name); len(rows[list]) == 1 {
				order = append(order, list)
			}
		}
	}
	for _, list := range order {
		s.note(fmt.Sprintf("The types' own methods do part of the work for %s: %s.", strings.Join(rows[list], ", "), list))
	}
}

// commandLine returns a command that repeats the run. It leaves out where things were
// saved, and all that is private about a Redis server.
func commandLine(cmd *cli.Command) string {
	words := append(cmd.Path(), cmd.Args().Slice()...)
	for _, f := range cmd.Root().Flags {
		name := f.Names()[0]
		if !f.IsSet() || strings.HasPrefix(name, "redis-") || slices.Contains(strings.Fields("output keep json cpuprofile memprofile"), name) {
			continue
		}
		value := fmt.Sprint(cmd.Value(name))
		if list, ok := cmd.Value(name).([]string); ok {
			value = strings.Join(list, ",")
		}
		words = append(words, strings.TrimSuffix("-"+name+"="+value, "=true"))
	}
	for i, word := range words {
		words[i] = printable.ShellWord(word)
	}
	return printable.Line(strings.Join(words, " "))
}
