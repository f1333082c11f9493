package cli

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"
	"golang.org/x/mod/modfile"

	"serbench"
	"serbench/internal/catalog"
	"serbench/internal/input"
)

func (a *App) list(_ context.Context, cmd *cli.Command) error {
	if cmd.NArg() > 0 {
		return usage("list takes no INPUT")
	}
	pinned, err := pinnedVersions()
	if err != nil {
		return err
	}
	w := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "Workloads")
	for _, workload := range input.Workloads() {
		fmt.Fprintf(w, "  %s\t%s\n", workload.Name, workload.About)
	}
	libraries := slices.DeleteFunc(slices.Clone(a.Catalog), func(e catalog.Entry) bool { return e.Variant != "" })
	fmt.Fprintln(w, "\nCodecs")
	for _, e := range libraries {
		var variants []string
		if e.IsTable() {
			variants = append(variants, "files only")
		}
		for _, v := range a.Catalog {
			if v.Library == e.Name && v.Variant != "" {
				variants = append(variants, ":"+v.Variant)
			}
		}
		fmt.Fprintf(w, "  %s\t%s\t%s\t%s\n", e.Name, e.Module, libraryVersion(e.Module, pinned, "standard library"), strings.Join(variants, " "))
	}
	fmt.Fprintln(w, "\nCompressors")
	for _, c := range catalog.Compressors() {
		fmt.Fprintf(w, "  %s\t%s\t%s\n", c.Name, c.Module, pinned[c.Module])
	}
	listTraits(w, libraries)
	return w.Flush()
}

func listTraits(w io.Writer, libraries []catalog.Entry) {
	mark := map[bool]string{true: "\tyes", false: "\t-"}
	fmt.Fprint(w, "\nTraits\tcodegen\tlanguages\tself-describing")
	for _, p := range catalog.ProbedTraits() {
		fmt.Fprint(w, "\t", p.Name)
	}
	fmt.Fprintln(w, "\tdeprecated")
	var formats, remarks []string
	for _, e := range libraries {
		fmt.Fprint(w, "  ", e.Name, mark[e.Emit != nil], mark[e.Format.CrossLanguage], mark[e.Format.SelfDescribing])
		for _, p := range catalog.ProbedTraits() {
			fmt.Fprint(w, mark[e.Has(p)])
		}
		fmt.Fprintln(w, mark[e.Deprecated != ""])
		if source := e.Format.Name + ": " + e.Format.Source; !slices.Contains(formats, source) {
			formats = append(formats, source)
		}
		if e.Deprecated != "" {
			remarks = append(remarks, e.Name+": "+e.Deprecated)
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
  deprecated	%s

The probes were run at the versions above; serbench check runs them again.
`, strings.Join(formats, "\n  \t  "), strings.Join(remarks, "\n  \t"))
	for _, e := range libraries {
		if e.Caveat != "" {
			fmt.Fprintln(w, e.Caveat)
		}
	}
}

// pinnedVersions returns the versions that workers get unless the user's module
// requires higher ones.
func pinnedVersions() (map[string]string, error) {
	data, err := fs.ReadFile(serbench.Sources(), "go.mod")
	if err != nil {
		return nil, err
	}
	mod, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		return nil, err
	}
	versions := map[string]string{}
	for _, r := range mod.Require {
		versions[r.Mod.Path] = r.Mod.Version
	}
	return versions, nil
}

// libraryVersion returns a module's version, or standard for a package of Go's own.
func libraryVersion(module string, versions map[string]string, standard string) string {
	if strings.HasPrefix(module, "encoding/") {
		return standard
	}
	if module == catalog.OwnModule {
		return version()
	}
	return versions[module]
}
