package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v3"
)

// Every command takes the root's flags, so that they may stand before its name. Its help lists
// only those that it heeds.

const commandHelp = `NAME:
   {{.FullName}} - {{.Usage}}

USAGE:
   {{.FullName}}{{with .ArgsUsage}} {{.}}{{end}}{{if .Metadata.flags}} [flags]

OPTIONS:{{range .Metadata.flags}}
   {{.}}{{end}}{{end}}
`

// heeded returns the names of the root's flags that make a difference to a command.
func heeded(command string) []string {
	source := slices.Concat([]string{"count", "seed", "data", "tags", "proto-path"}, sampleFlags())
	limits := []string{"timeout", "memory"}
	rows := []string{"codecs", "baseline", "for", "mode", "compress", "reuse", "dir", "json", "show-values"}
	switch command {
	case "check":
		return slices.Concat(source, limits, rows, []string{"require", "output", "keep"})
	case "compare":
		return slices.Concat(source, limits, rows, strings.Fields("not-enums cpu iterations budget fsync redis-addr redis-password redis-db redis-prefix redis-room skip-redis"))
	case "export":
		return slices.Concat(source, limits, []string{"baseline", "not-enums", "output"})
	case "report":
		return []string{"for", "bandwidth", "reads", "require", "json", "show-values"}
	case "schema":
		return source
	}
	return nil
}

// trimHelp makes a command's help list its own flags, and the root's that it heeds.
func trimHelp(command, root *cli.Command) {
	names := heeded(command.Name)
	shared := slices.DeleteFunc(slices.Clone(root.Flags), func(f cli.Flag) bool { return !slices.Contains(names, f.Names()[0]) })
	command.CustomHelpTemplate = commandHelp
	command.Metadata = map[string]any{"flags": slices.Concat(command.Flags, shared)}
}
