package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/suggest"
)

const commandHelp = `NAME:
   {{.FullName}} - {{.Usage}}

USAGE:
   {{.FullName}}{{with .ArgsUsage}} {{.}}{{end}}{{if .Metadata.flags}} [flags]

OPTIONS:{{range .Metadata.flags}}
   {{.}}{{end}}{{end}}
`

// using returns a command whose help lists its own flags, and those groups of the root's that it uses.
func using(c *cli.Command, groups ...[]cli.Flag) *cli.Command {
	c.CustomHelpTemplate, c.OnUsageError = commandHelp, explainFlag
	c.Metadata = map[string]any{"flags": slices.Concat(c.Flags, slices.Concat(groups...))}
	return c
}

func explainFlag(_ context.Context, cmd *cli.Command, err error, _ bool) error {
	name, undefined := strings.CutPrefix(err.Error(), "flag provided but not defined: ")
	if !undefined {
		return usageError{err}
	}
	var known []string
	for _, f := range slices.Concat(cmd.Flags, cmd.Root().Flags) {
		known = append(known, "-"+f.Names()[0])
	}
	if hint := suggest.Hint(name, known); strings.Contains(hint, "did you mean") {
		return usage("unknown flag %s%s", name, hint)
	}
	return usage("unknown flag %s; see serbench -help", name)
}
