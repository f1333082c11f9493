package advise

import (
	"cmp"
	"fmt"
	"slices"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/unit"
)

// An Offer is all that there is to say of a row, should other assumptions make it the pick.
type Offer struct {
	Candidate
	// Lacks holds why it lacks each trait that it does. Those are not among its Bars.
	Lacks    map[result.Trait]string
	DropsIn  bool
	Upheaval int      // the least settles a tie
	Price    []string // what it costs that the baseline doesn't
	Command  string   // that exports it, or ""
}

// Offers returns one for each row of the advice's setting, cheapest first.
func Offers(d *result.Document, a result.Advice) []Offer {
	a.Require = nil
	v := decide(d, a)
	dropIns := v.dropIns()
	var offers []Offer
	for _, c := range v.ranked {
		o := Offer{Candidate: c, Lacks: map[result.Trait]string{}, Price: v.price(c), Command: v.command(c), Upheaval: v.upheaval(c)}
		o.DropsIn = slices.ContainsFunc(dropIns, func(other Candidate) bool { return other.ID() == c.ID() })
		for _, trait := range result.Traits() {
			if lack := lacks(d, c, trait); lack != "" {
				o.Lacks[trait] = lack
			}
		}
		offers = append(offers, o)
	}
	return offers
}

// command returns the one that exports a row, or "" if there is nothing to export.
func (v decision) command(c Candidate) string {
	if c.ID() == v.baseline || c.Traits.Adopt != "" {
		return ""
	}
	in := v.doc.Input
	text := fmt.Sprintf("serbench export -codec %s -output %s %s", printable.ShellWord(c.Name()), printable.ShellWord(v.Use+"codec"), cmp.Or(in.Args, printable.ShellWord(in.Name)))
	if c.Compression == unit.Dictionary && in.DataArgs != "" {
		text += " " + in.DataArgs
	}
	// Export goes by the baseline for which fields must be written, and which may be.
	if baseline := in.BaselineArg; baseline != "" && baseline != "json" {
		text += " -baseline " + printable.ShellWord(baseline)
	} else if in.HasHidden && v.baseline.Codec.Library != "json" && !v.doc.Codec(v.baseline.Codec).Own { // an older result
		text += " -baseline " + printable.ShellWord(v.baseline.Codec.String())
	}
	return printable.Line(text)
}

// price lists what a row costs that the baseline doesn't.
func (v decision) price(c Candidate) []string {
	today := v.today
	if c.ID() == v.baseline {
		return nil
	}
	var costs []string
	add := func(applies bool, cost string) {
		if applies && cost != "" && !slices.Contains(costs, cost) {
			costs = append(costs, cost)
		}
	}
	switch s := c.Switch; {
	case s == nil:
	case s.Verdict == result.OtherFormat:
		add(true, "moving stored bytes and clients to another format")
	case !s.DropsIn():
		add(true, "it "+whatDiffers(s))
	}
	add(c.Traits.Generated && !today.Traits.Generated, "generated code")
	add(portability(today) == "" || today.Traits.CrossLanguage && !c.Traits.CrossLanguage, portability(c))
	add(c.GoNames != "" && today.GoNames == "", "keys that are Go's names, not the json ones")
	add(c.Traits.Guarded && !today.Traits.Guarded, "a guard against damaged bytes, which export writes")
	add(c.Traits.Options != "" && c.Codec != today.Codec, "options to set")
	add(c.Codec.Variant == unit.Reuse && today.Codec.Variant != unit.Reuse, "a buffer to keep")
	add(c.DictionaryBytes > 0, fmt.Sprintf("a dictionary of %.0f kB that every reader needs, and that holds pieces of your data", float64(c.DictionaryBytes)/1e3))
	add(len(c.Upgrades) > 0, "upgrades in your go.mod: "+result.ListUpgrades(c.Upgrades))
	add(c.unprobed, "no probe of added fields or damaged bytes, since those could not be run on it")
	var kinds []string
	for _, change := range c.Changes {
		if !v.todayToo(change) && !slices.Contains(kinds, change.Kind) {
			kinds = append(kinds, change.Kind)
			add(true, inWords(change))
		}
	}
	return costs
}

// inWords describes a change that loses nothing, or returns "" for one that is of no account.
func inWords(c result.Change) string {
	switch c.Kind {
	case "empty-to-nil":
		return "nil for empty at " + c.Path
	case "nil-to-empty":
		return "empty for nil at " + c.Path
	case "dynamic-type":
		return fmt.Sprintf("another Go type in the any at %s, as in %s → %s", c.Path, c.Was, c.Got)
	case "time-zone":
		return "another time zone at " + c.Path
	case "zone-name":
		return "no zone name at " + c.Path
	}
	return ""
}

// portability says what keeps other languages from reading a row's bytes, or returns "".
func portability(c Candidate) string {
	switch {
	case c.Traits.UnknownFormat:
		return "a format that serbench cannot vouch for in other languages"
	case c.Traits.Format != "" && !c.Traits.CrossLanguage:
		return "Go only"
	case c.NotPortable != "":
		return "bytes that other languages cannot read (" + c.NotPortable + ")"
	}
	return ""
}
