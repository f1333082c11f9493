package cli

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"
	"golang.org/x/mod/modfile"

	"serbench"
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
	fmt.Fprintln(w, "\nCodecs")
	for _, e := range a.Catalog {
		fmt.Fprintf(w, "  %s\t%s\t%s\n", e.Name, e.Module, libraryVersion(e.Module, pinned, "standard library"))
	}
	return w.Flush()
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
	return versions[module]
}
