package result

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/support/values"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Coverage says how much of a module was checked. The results of check, compare and swap on packages have it.
type Coverage struct {
	Version int    `json:"version"`
	Go      string `json:"go"`
	// Calls counts the places that give a value to a library or to a wrapper, and CheckedCalls those whose
	// types were all checked.
	Calls        int          `json:"calls"`
	CheckedCalls int          `json:"checked_calls"`
	CheckedTypes int          `json:"checked_types"`
	NotChecked   []NotChecked `json:"not_checked"`
	// Skipped names the packages that do not compile. Each is among NotChecked too.
	Skipped []string `json:"skipped_packages,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// A NotChecked is a call or a package that no verdict covers.
type NotChecked struct {
	Position string `json:"position"`
	Reason   string `json:"reason"`
}

// A Module is the result of checking all the types that some packages serialize.
type Module struct {
	Coverage
	Codecs []Codec       `json:"codecs"`
	Types  []CheckedType `json:"types"`
}

// A CheckedType is one of those types, as one library is called on it.
type CheckedType struct {
	Name      string             `json:"name"`
	CallSites []string           `json:"call_sites"`
	Baseline  unit.Codec         `json:"baseline"`
	Features  []protocol.Feature `json:"api"`
	Rows      []Row              `json:"rows"`
	// FirstCall holds the position of the first call that encodes it, and of the first that decodes it.
	FirstCall map[protocol.Feature]string `json:"-"`
}

// Locate gives a finding a call that goes in its direction.
func (t CheckedType) Locate(f finding.Finding) Located {
	direction := protocol.Decoding
	if f.Step == finding.Writing || f.Step == finding.BaselineReads {
		direction = protocol.Encoding
	}
	return Located{Finding: f, Type: t.Name, Position: cmp.Or(t.FirstCall[direction], t.CallSites[0])}
}

// JSON returns the result as it is printed.
func (m *Module) JSON() ([]byte, error) {
	saved := *m
	saved.Types = slices.Clone(m.Types)
	for i, t := range saved.Types {
		saved.Types[i].Rows = withReleased(t.Rows)
	}
	return indented(saved)
}

// A Located is a finding on one type of a module, and a call that it bears on.
type Located struct {
	finding.Finding
	Type     string `json:"type"`
	Position string `json:"position"`
	// FromTests is set if a call in the module's tests showed it, and IsReal if it may show a real value otherwise.
	IsReal    bool `json:"-"`
	FromTests bool `json:"from_tests,omitempty"`
}

// IsHarmful reports whether the finding makes a swap unsafe. A new error does too, as it stops a working program.
func (l Located) IsHarmful() bool {
	return l.IsAtLeast(finding.Incompatible) || l.Kind == finding.Refusal
}

// Field names the finding's field with its type, as in order.Order.Lines[].SKU.
func (l Located) Field() string {
	if l.Path == "" || l.Path == values.WholeRecord {
		return ShortName(l.Type)
	}
	return ShortName(l.Type) + strings.TrimPrefix("."+l.Path, ".[]")
}

// A Cause is the findings that are most likely one behaviour of a library.
type Cause struct {
	Located // the most telling of them
	Types   []string
}

// Causes groups findings, the gravest first.
func Causes(all []Located) (causes []Cause) {
	keyOf := func(f finding.Finding) finding.Finding {
		key := finding.Finding{Kind: f.Kind, Step: f.Step, Cause: f.Cause}
		if f.Step == finding.ReadingSample || f.Kind == finding.TestedError || f.Kind == finding.ErrorType {
			key.Step = finding.Reading
		}
		isOfTheInput := slices.Contains([]finding.Kind{finding.Silent, finding.Refusal, finding.Lenient}, f.Kind) &&
			!slices.Contains([]string{finding.CleanEnd, finding.Formatting}, f.Cause)
		if isOfTheInput && f.EdgeCase != "" {
			key.Cause, key.EdgeCase = "", f.EdgeCase
		}
		return key
	}
	index := map[finding.Finding]int{}
	for _, l := range all {
		i, known := index[keyOf(l.Finding)]
		if !known {
			i, index[keyOf(l.Finding)], causes = len(causes), len(causes), append(causes, Cause{Located: l})
		}
		c := &causes[i]
		if l.FromTests && !c.FromTests || l.FromTests == c.FromTests && len(l.Path)+len(l.Type) < len(c.Path)+len(c.Type) {
			c.Located = l
		}
		if name := ShortName(l.Type); !slices.Contains(c.Types, name) {
			c.Types = append(c.Types, name)
		}
	}
	slices.SortStableFunc(causes, func(a, b Cause) int {
		return cmp.Or(finding.Compare(a.Finding, b.Finding), cmp.Compare(len(b.Types), len(a.Types)))
	})
	return causes
}

// Explain words a cause as a sentence about a codec.
func (c Cause) Explain(codec, baseline unit.Codec, format string) string {
	d := &Document{Baseline: baseline.Uncompressed(), Codecs: []Codec{{Name: codec, Format: format}}}
	f := c.Finding
	f.Path, f.Records, f.Record = c.Field(), 0, 0
	text := codec.String() + " " + strings.Replace(d.Explains(Row{Codec: codec}, f), " from your file", "", 1)
	if f.Kind != finding.TestedError {
		text = c.Position + ": " + text
	}
	if others := len(c.Types) - 1; others > 0 && f.Kind != finding.TestedError {
		text += ", and likewise for " + printable.Count(others, "more type")
	}
	return text + "."
}

var importPath = regexp.MustCompile(`(?:[\w.~-]+/)+`)

// ShortName returns the name of a type with only the last element of each import path.
func ShortName(name string) string { return importPath.ReplaceAllString(name, "") }

// A Gate is the result of comparing those types with an earlier revision.
type Gate struct {
	Coverage
	Revision string           `json:"revision"`
	Passed   bool             `json:"passed"`
	Changes  []BreakingChange `json:"changes"`
}

// A BreakingChange is one by which old and new code would misread each other, or for which that cannot be ruled out.
type BreakingChange struct {
	Type     string `json:"type"`
	Path     string `json:"path"`
	Position string `json:"position"`
	Text     string `json:"text"`
	// NotCompared is set if the type has changed, and its bytes could not be compared.
	NotCompared bool `json:"not_compared,omitempty"`
	Accepted    bool `json:"accepted"`
}

// Line returns what accepts the change in the [AcceptedFile].
func (c BreakingChange) Line() string { return c.Type + " " + c.Path }

// AcceptedFile is the file, beside go.mod, that lists the breaking changes which are intended.
const AcceptedFile = ".serbench-accepted"

// JSON returns the result as it is printed.
func (g *Gate) JSON() ([]byte, error) { return indented(g) }
