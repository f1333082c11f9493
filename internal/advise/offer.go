package advise

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/finding"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// An Offer is all that there is to say of a candidate, whatever the bandwidth and the reads.
type Offer struct {
	Candidate
	Upheaval int // the least settles a tie

	Named    string // the candidate and its format
	Headline string // the sentence that recommends it
	// Drawbacks are clauses that say what it costs, which the baseline does not.
	Drawbacks []Remark
	// Caveats are sentences for when it is the pick, and DropInCaveats for when it is the drop-in.
	Caveats, DropInCaveats []Remark
	LeastMemory            string // the sentence for when it is the smallest, or "" if the use has none
	Versions               string
	// Command exports it. If there is nothing to export, Adoption may say what to do.
	Command, Adoption string
}

// A Remark is some text, and the finding that it is about if there is one.
type Remark struct {
	Text    string
	Finding *finding.Finding
}

// Offers returns one for each timed row of the advice's setting, cheapest first, and the sentence
// for when none of them is a drop-in.
func Offers(d *result.Document, a result.Advice) (offers []Offer, noDropIn string) {
	a.Require = nil
	v := decide(d, a)
	for _, c := range v.ranked {
		offers = append(offers, v.offer(c))
	}
	return offers, v.noDropIn()
}

func (v decision) offer(c Candidate) Offer {
	o := Offer{
		Candidate: c, Upheaval: v.upheaval(c), Named: v.named(c), Headline: "Use " + v.named(c) + ".",
		Drawbacks: v.drawbacks(c), Caveats: v.inherited(c), DropInCaveats: v.dropInCaveats(c),
		LeastMemory: v.leastMemory(c), Versions: v.versions(c), Command: v.command(c), Adoption: v.adoption(c),
	}
	if c.IsBaseline {
		o.Headline = "Stay with " + v.named(c) + "."
	}
	o.Caveats = slices.Concat(o.Caveats, v.retention(c), v.grpcLines(c))
	if c.Screened {
		text := fmt.Sprintf("It was timed in only %s, so run again with these assumptions before you decide.", printable.Count(c.Rounds(), "round"))
		o.Caveats = append(o.Caveats, Remark{Text: text})
	}
	return o
}

// named puts the format beside the library, whose name may not tell it.
func (v decision) named(c Candidate) string {
	format := c.Traits.Format
	switch {
	case format == "" || c.Traits.UnknownFormat:
		return c.Name()
	case c.Compression.HasDictionary():
		format += ", compressed with " + c.Compression.Family() + " and a dictionary"
	case c.ID().Compressed():
		format += ", compressed with " + string(c.Compression)
	}
	return c.Name() + " (" + format + ")"
}

func (v decision) drawbacks(c Candidate) (all []Remark) {
	if c.IsBaseline {
		return nil
	}
	add := func(applies bool, format string, args ...any) {
		if applies {
			all = append(all, Remark{Text: fmt.Sprintf(format, args...)})
		}
	}
	baseline := v.doc.Codec(v.baseline.Codec)
	switch {
	case c.Switch == nil, c.IsCompatible():
	case c.HasBaselinesFormat():
		all = append(all, v.difference(c, "it "))
	default:
		add(c.Traits.Format != baseline.Format, "stored data and clients must move to %s", cmp.Or(c.Traits.Format, "its format"))
		add(c.Traits.Format == baseline.Format, "stored data and clients must move to its compression")
	}
	add(c.Traits.Generated && !baseline.Generated, "it needs generated code")
	add(c.Traits.UnknownFormat && !baseline.UnknownFormat, "serbench cannot tell whether other languages can read it")
	add(c.Traits.Guarded && !baseline.Guarded, "corrupt input can crash this library, so the exported package validates input first, and the times include that")
	add(c.Traits.Options != "" && c.Codec != baseline.Name, "it needs non-default options, which the exported package sets")
	add(c.Codec.Variant == unit.Reuse && baseline.Variant != unit.Reuse, "the caller must keep a buffer to reuse")
	add(c.DictionaryBytes > 0, "every reader needs a dictionary of %.0f kB, which is trained on your data", float64(c.DictionaryBytes)/1e3)
	add(c.Compression.IsGoOnly() && !v.baseline.Compression.IsGoOnly(), "only Go programs can decompress %s", c.Compression.Family())
	add(len(c.Upgrades) > 0, "it raises versions in your go.mod (%s)", result.ListUpgrades(c.Upgrades))
	add(v.isUnprobed(c), "it could not be tested with added fields or corrupt input")

	notes := c.Findings.Where(func(f finding.Finding) bool {
		isExplained := f.Kind == finding.Reshaped && f.Cause == wireformat.RenamedKey && c.Findings.Has(finding.GoNames)
		return f.Step == "" && !f.IsAtLeast(finding.Fragile) && !v.baselineHas(f) && !isExplained
	})
	for i, f := range notes {
		hasCause := func(o finding.Finding) bool {
			return o.Kind == f.Kind && (o.Cause == f.Cause || f.Kind == finding.Reshaped)
		}
		if !slices.ContainsFunc(notes[:i], hasCause) {
			all = append(all, Remark{"it " + v.doc.Says(c.Row, f) + result.AndOthers(notes.Where(hasCause)), &notes[i]})
		}
	}
	return all
}

// baselineHas reports whether the baseline has a finding too. One that a check reports only at the
// first place that it finds counts wherever that is.
func (v decision) baselineHas(f finding.Finding) bool {
	return slices.ContainsFunc(v.baseline.Findings, func(o finding.Finding) bool {
		return o.Kind == f.Kind && o.Cause == f.Cause && (o.Path == f.Path || !f.Class().ByMode)
	})
}

func (v decision) isUnprobed(c Candidate) bool {
	return slices.ContainsFunc(append(unit.HostileProbes(), unit.FieldAdded), func(name unit.Probe) bool {
		p, _ := v.doc.Probe(c.Codec, name)
		return p.Verdict == result.NotRun
	})
}

// difference says, after a subject, the worst way in which a codec of the baseline's format differs from it.
func (v decision) difference(c Candidate, subject string) Remark {
	onRecords := c.Differences().Where(func(f finding.Finding) bool {
		return f.EdgeCase == "" && (f.IsAtLeast(finding.Incompatible) || f.Kind == finding.Refusal)
	})
	if found := onRecords.WorstFirst(); len(found) > 0 {
		return Remark{subject + v.doc.Summary(c.Row, found), &found[0]}
	}
	if found := c.Unnoticed().WorstFirst(); len(found) > 0 && found[0].Kind != finding.Silent {
		return Remark{subject + v.doc.Says(c.Row, found[0]), &found[0]}
	} else if len(found) > 0 {
		text := fmt.Sprintf("differs from %s without an error on some edge cases (%s)", v.baseline.Codec, printable.List(edgeCases(found), 3))
		return Remark{subject + text, &found[0]}
	}
	return Remark{Text: subject + "could not be tested on edge cases"}
}

// edgeCases names the inputs that some differences showed on.
func edgeCases(differences finding.List) (names []string) {
	for _, f := range differences {
		if name := cmp.Or(f.EdgeCase, "your records"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// inherited words the problems that a candidate shares with the baseline.
func (v decision) inherited(c Candidate) (all []Remark) {
	for _, o := range c.Inherited {
		text := fmt.Sprintf("Like %s, it %s.", v.baseline.Name(), o.Says)
		if c.IsBaseline {
			text = "Note that it " + o.Says + "."
		}
		if o.Finding != nil && o.Finding.Remedy != "" {
			text += " " + o.Finding.Remedy
		}
		all = append(all, Remark{text, o.Finding})
	}
	return all
}

// dropInCaveats states how a drop-in still differs, which is only in what it refuses or accepts, and how.
func (v decision) dropInCaveats(c Candidate) (all []Remark) {
	if !c.IsDropIn {
		return nil
	}
	add := func(format string, is func(finding.Finding) bool) {
		if found := c.Differences().Where(is); len(found) > 0 {
			all = append(all, Remark{fmt.Sprintf(format, v.baseline.Codec, printable.List(edgeCases(found), 3)), &found[0]})
		}
	}
	add("It returns an error for some input that %s accepts (%s).", func(f finding.Finding) bool {
		return f.Kind == finding.Refusal && f.Step != finding.BaselineReads && f.Cause != finding.NoMethod
	})
	add("It writes some values that %s then refuses to read (%s).", func(f finding.Finding) bool {
		return f.Kind == finding.Refusal && f.Step == finding.BaselineReads
	})
	add("It accepts some input that %s refuses (%s).", func(f finding.Finding) bool { return f.Kind == finding.Lenient })
	if found := c.Differences().Of(finding.ErrorType); len(found) > 0 {
		var types []string
		for _, f := range found {
			types = append(types, f.Cause)
		}
		all = append(all, Remark{"Code that tests for " + printable.List(slices.Compact(slices.Sorted(slices.Values(types))), 3) + " must change, because it returns its own error types.", &found[0]})
	}
	if found := c.Differences().Of(finding.AfterError); len(found) > 0 {
		all = append(all, Remark{"After an error, it leaves other values in the target.", &found[0]})
	}
	for _, f := range c.Differences().Where(func(f finding.Finding) bool { return f.Kind == finding.NotTested || f.Cause == finding.NoMethod }) {
		all = append(all, Remark{"It " + v.doc.Says(c.Row, f) + ".", &f})
	}
	if len(c.Upgrades) > 0 {
		all = append(all, Remark{Text: "It raises versions in your go.mod (" + result.ListUpgrades(c.Upgrades) + ")."})
	}
	if c.ID() != v.best.ID() { // the pick has that among its own caveats
		all = append(all, v.retention(c)...)
	}
	return all
}

// noDropIn says that there is none, and what keeps the nearest candidate from being one.
func (v decision) noDropIn() string {
	if !slices.ContainsFunc(v.ranked, func(c Candidate) bool { return c.Switch != nil }) {
		return fmt.Sprintf("No codec was checked as a drop-in replacement for %s.", v.baseline.Name())
	}
	text := fmt.Sprintf("No codec that qualifies is a drop-in replacement for %s.", v.baseline.Name())
	for _, c := range v.ranked {
		if lack, excluded := c.Exclusion(append(slices.Clip(v.Require), result.DropIn)); excluded && c.IsDropIn {
			return fmt.Sprintf("%s %s is one, but it %s.", text, c.Name(), lack.Says)
		}
	}
	rivals := slices.DeleteFunc(slices.Clone(v.ranked), func(c Candidate) bool {
		return !c.HasBaselinesFormat() || c.IsBaseline || c.IsDropIn ||
			slices.ContainsFunc(c.Objections, func(o Objection) bool {
				return o.Finding == nil || o.Finding.Kind != finding.Loss && o.Finding.Step == ""
			})
	})
	if len(rivals) == 0 {
		return text
	}
	nearest := slices.MinFunc(rivals, func(a, b Candidate) int {
		return cmp.Or(
			cmp.Compare(max(a.Switch.Verdict.Rank(), result.Compatible.Rank()), max(b.Switch.Verdict.Rank(), result.Compatible.Rank())),
			cmp.Compare(len(edgeCases(a.Unnoticed())), len(edgeCases(b.Unnoticed()))))
	})
	why := v.difference(nearest, "").Text
	if nearest.IsCompatible() && len(nearest.Objections) > 0 {
		why = nearest.Objections[0].Says
	}
	return fmt.Sprintf("%s The nearest is %s, which %s.", text, nearest.Name(), why)
}

func (v decision) leastMemory(c Candidate) string {
	if !useOf(v.Advice).inMemory {
		return ""
	}
	text := fmt.Sprintf("The smallest cached values are those of %s, at %.0f bytes a record", c.Name(), c.Bytes)
	if i := slices.IndexFunc(v.doc.Rows, func(r result.Row) bool { return r.ID() == c.ID() && r.RedisBytes > 0 && r.Spec().PerRecord }); i >= 0 {
		text += fmt.Sprintf(", or %.0f a key in Redis", float64(v.doc.Rows[i].RedisBytes)/float64(v.doc.Rows[i].Records))
	}
	if v.baseline.Bytes > 0 && !c.IsBaseline {
		text += fmt.Sprintf(" (%s takes %.0f a record)", v.baseline.Name(), v.baseline.Bytes)
	}
	return text + "."
}

// versions names the libraries that a candidate and the baseline were measured with.
func (v decision) versions(c Candidate) string {
	switch own, baseline := c.Library+" "+c.LibraryVersion, v.baseline.Library+" "+v.baseline.LibraryVersion; {
	case c.LibraryVersion == "":
		return ""
	case v.baseline.LibraryVersion == "" || own == baseline:
		return "This was measured with " + own + "."
	default:
		return "This was measured with " + own + " and " + baseline + "."
	}
}

// command returns the one that exports a candidate, or "" if there is nothing to export.
func (v decision) command(c Candidate) string {
	if isGRPC(v.doc, v.Advice) {
		if c.Compression = unit.None; c.Codec.Library == "protobuf" { // grpc-go has it, and does the compressing
			return ""
		}
	}
	if c.IsBaseline || c.Traits.Adopt != "" {
		return ""
	}
	in := v.doc.Input
	text := fmt.Sprintf("serbench export -codec %s -output %s %s", printable.ShellWord(c.Name()), printable.ShellWord(v.Use+"codec"), cmp.Or(in.Args, printable.ShellWord(in.Name)))
	// Export tries a migration on stored values. A result does not name a Redis server, so that is left out if it can be.
	triesStored := in.Stored && v.migratesFrom(c) != "" && !strings.Contains(in.DataArgs, "redis://")
	if (c.Compression.HasDictionary() || triesStored) && in.DataArgs != "" {
		text += " " + in.DataArgs
	}
	// Export goes by the baseline for which fields must be written, and which may be.
	if from := v.migratesFrom(c); from != "" {
		text += " -from " + printable.ShellWord(from)
	} else if baseline := in.BaselineArg; baseline != "" && baseline != "json" {
		text += " -baseline " + printable.ShellWord(baseline)
	} else if in.HasHidden && v.baseline.Codec.Library != "json" && !v.doc.Codec(v.baseline.Codec).Own { // an older result
		text += " -baseline " + printable.ShellWord(v.baseline.Codec.String())
	}
	return printable.Line(text)
}

// migratesFrom returns the value of -from if the candidate changes the format of single values, or else "".
func (v decision) migratesFrom(c Candidate) string {
	baseline := v.doc.Baseline
	if c.Switch == nil || c.HasBaselinesFormat() || !c.Spec().PerRecord || baseline.Compression.HasDictionary() || isGRPC(v.doc, v.Advice) {
		return ""
	}
	return cmp.Or(v.doc.Input.BaselineArg, baseline.Codec.String()) + strings.TrimPrefix(baseline.String(), baseline.Codec.String())
}

// adoption says how to start using a candidate that export doesn't write, or returns "".
func (v decision) adoption(c Candidate) string {
	how := c.Traits.Adopt
	switch {
	case how == "" || c.IsBaseline:
		return ""
	case c.Compression.HasDictionary() && c.Traits.Own:
		how += ", and compress with " + c.Compression.Family() + " and the dictionary that a run with -keep DIR saves"
	case c.ID().Compressed() && c.Traits.Own:
		how += ", and compress with " + string(c.Compression)
	}
	return how + "."
}
