// Package list describes what serbench offers, without building anything.
package list

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"serbench/internal/catalog"
	"serbench/internal/input"
	"serbench/worker/unit"
)

// Write lists the workloads, the entries and the compressors.
func Write(out io.Writer, entries []catalog.Entry) error {
	pinned, err := catalog.PinnedVersions()
	if err != nil {
		return err
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "Workloads")
	for _, workload := range input.Workloads() {
		fmt.Fprintf(w, "  %s\t%s\n", workload.Name, workload.About)
	}
	libraries := slices.DeleteFunc(slices.Clone(entries), func(e catalog.Entry) bool { return e.Codec.Variant != unit.Plain })
	fmt.Fprintln(w, "\nCodecs")
	for _, e := range libraries {
		var variants []string
		if e.IsTable() {
			variants = append(variants, "files only")
		}
		if e.Only != nil {
			variants = append(variants, "for a type that has it")
		}
		for _, v := range entries {
			if v.Codec.Plain() == e.Codec && v.Codec != e.Codec {
				variants = append(variants, ":"+string(v.Codec.Variant))
			}
		}
		fmt.Fprintf(w, "  %s\t%s\t%s\t%s\n", e.Name(), e.Module, e.Version(pinned, "standard library"), strings.Join(variants, " "))
	}
	fmt.Fprintln(w, "\nCompressors")
	for _, c := range catalog.Compressors() {
		fmt.Fprintf(w, "  %s\t%s\t%s\n", c.Name, c.Module, pinned[c.Module])
	}
	writeTraits(w, slices.DeleteFunc(libraries, func(e catalog.Entry) bool { return e.Adapter.Kind == catalog.Own }))
	return w.Flush()
}

func writeTraits(w io.Writer, libraries []catalog.Entry) {
	fmt.Fprint(w, "\nTraits\tcodegen\tlanguages\tself-describing")
	for _, p := range catalog.ProbedTraits() {
		fmt.Fprint(w, "\t", p.Name)
	}
	fmt.Fprintln(w, "\tdeprecated")
	var formats, remarks []string
	for _, e := range libraries {
		fmt.Fprint(w, "  ", e.Name(), mark(e.Generated()), mark(e.Format.CrossLanguage), mark(e.Format.SelfDescribing))
		for _, p := range catalog.ProbedTraits() {
			fmt.Fprint(w, mark(e.Has(p)))
		}
		fmt.Fprintln(w, mark(e.Upkeep.Deprecated() != ""))
		if source := e.Format.Name + ": " + e.Format.Source; !slices.Contains(formats, source) {
			formats = append(formats, source)
		}
		if e.Upkeep.Deprecated() != "" {
			remarks = append(remarks, e.Name()+": "+e.Upkeep.Deprecated())
		}
	}

	fmt.Fprintf(w, `
Sources
  codegen	needs generated code: serbench has to generate some for it
  languages, self-describing	readable from other languages; readable without a schema. From:
  	  %s
  added, removed	reads old bytes after a field is added, or removed, at the end:
  	  the probes field_added and field_removed. Avro can, too, when
  	  it is given the writer's schema
  deterministic	equal values give equal bytes: the probe deterministic_20_key_map
  copies	the decoded value doesn't alias the input: the alias probes
  hardy	no false length, nesting or offset can kill it: the hostile probes.
  	  The variants and the exports of the others have a guard
  deprecated	%s

The probes were run at the versions above; serbench check runs them again.
`, strings.Join(formats, "\n  \t  "), strings.Join(remarks, "\n  \t"))
	for _, e := range libraries {
		if e.Caveat != "" {
			fmt.Fprintln(w, e.Caveat)
		}
	}
}

// mark returns a cell of the table of traits.
func mark(has bool) string {
	if has {
		return "\tyes"
	}
	return "\t-"
}
