package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/catalog"
	"serbench/internal/export"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/suggest"
	"serbench/worker/protocol"
)

// exportSamples is how many values an exported package is tested with.
const exportSamples = 20

func (a *App) export(ctx context.Context, cmd *cli.Command) error {
	if !cmd.IsSet("codec") || !cmd.IsSet("output") || cmd.NArg() == 0 {
		return usage("export needs an INPUT, -codec NAME and -output DIR")
	}
	var known []string
	var entry, json catalog.Entry
	for _, e := range a.Catalog {
		if known = append(known, e.Name); e.Name == strings.ToLower(cmd.String("codec")) {
			entry = e
		}
		if e.Name == catalog.Baseline {
			json = e
		}
	}
	switch {
	case entry.Name == "":
		return usageError{suggest.Unknown("codec", cmd.String("codec"), known)}
	case entry.IsTable():
		return usage("%s makes only whole files; export is for the codecs of single records", entry.Name)
	}
	folder, err := export.Open(cmd.String("output"))
	if err != nil {
		return err
	}
	return a.action(func(ctx context.Context, s *session) error { return a.exportTo(ctx, s, folder, entry, json) })(ctx, cmd)
}

func (a *App) exportTo(ctx context.Context, s *session, folder *export.Folder, entry, json catalog.Entry) error {
	if s.input.Program {
		return errors.New("the type is in package main, which no package can import; move it to another first")
	}
	// The test's values go into the user's repository, so they are never the user's own.
	if s.input.Fakes != "" {
		s.input.Source = s.input.Fakes
	}
	s.codecs, s.named = slices.CompactFunc([]catalog.Entry{json, entry}, func(x, y catalog.Entry) bool { return x.Name == y.Name }), true
	s.modes, s.compress, s.counts, s.cpus = []string{protocol.Batch}, nil, []int{exportSamples}, []int{0}
	s.output, s.keep = "", filepath.Join(s.temp, "kept")
	if err := s.prepare(); err != nil {
		return err
	}
	worker, err := s.buildWorker(ctx, s.codecs, false)
	if err != nil {
		return err
	}
	s.startDocument()
	if err := s.verify(ctx, worker, exportSamples, map[int]protocol.Input{}); err != nil {
		return err
	}
	row := s.doc.Rows[len(s.doc.Rows)-1]
	if !row.Status.Works() {
		return fmt.Errorf("%s is %s: %s", entry.Name, row.Status, row.Reason)
	}
	tasks := s.tasks()
	samples, err := os.ReadFile(keptNames(tasks, s.kept)[tasks[0].String()])
	if err != nil {
		samples = []byte("[null]") // JSON can't spell the type, so the test has only its zero value
	}

	done, err := folder.Export(ctx, s.builder, export.Request{Entry: entry, Type: s.input.Type, Model: s.input.Model, Samples: samples, Row: row})
	if err != nil {
		return err
	}
	return a.reportExport(folder, done, row)
}

func (a *App) reportExport(folder *export.Folder, done export.Result, row result.Row) error {
	for _, note := range done.Notes {
		a.progress.Note("%s", printable.Line(note))
	}
	for _, c := range row.Changes {
		if c.Lossy {
			a.progress.Note("warning: %s loses data at %s (%s); the test allows for that", row.Codec, printable.Line(c.Path), c.Kind)
		}
	}
	pinned, err := pinnedVersions()
	if err != nil {
		return err
	}
	pinned[row.Library] = strings.Fields(row.LibraryVersion + " latest")[0]
	var packages []string
	for _, path := range done.Imports {
		for module, version := range pinned {
			if strings.HasPrefix(path+"/", module+"/") && strings.HasPrefix(version, "v") {
				packages = append(packages, path+"@"+version)
			}
		}
	}
	text := fmt.Sprintf("wrote package %s in %s:\n  %s\n", folder.ImportPath, printable.Line(folder.Dir), strings.Join(done.Files, "\n  "))
	if len(packages) == 0 {
		text += "It needs no library.\n"
	} else {
		text += "Add its library with:\n\ngo get " + strings.Join(packages, " ") + "\n"
	}
	_, err = fmt.Fprint(a.stdout, text)
	return err
}
