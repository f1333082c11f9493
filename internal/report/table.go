// Package report renders a result. Each format is a pure function of the document.
package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/stats"
)

// Options say how to render a result as text.
type Options struct {
	Color bool
	// Full shows every probe and more of the changes.
	Full bool
}

// Table renders a result for a terminal, in at most [Width] columns.
func Table(d *result.Document, o Options) string {
	p := &page{color: o.Color}
	env := d.Environment
	p.heading("%s: %s, %s", d.Input.Name, printable.Count(d.Input.Records, "record"), d.Input.Values)
	p.paragraph(faint, 0, "%s %s/%s, %s, %s, seed %d", env.Go, env.OS, env.Arch, env.CPUModel, printable.Count(env.Cores, "core"), d.Seed)

	if env.Redis != "" {
		p.paragraph(faint, 0, "%s", env.Redis)
	}

	groups := d.Groups()
	for _, g := range groups {
		p.heading("%s", title(g, groups))
		switch g.Mode {
		case result.File:
			p.fileGroup(g, d.Baseline)
		case result.Redis:
			p.redisGroup(g)
		case result.RedisBatch:
			p.redisBatchGroup(g)
		default:
			p.group(g, d.Baseline)
		}
		p.cutShort(g)
		p.extras(g, d.Input.AccessField)
	}
	p.legend(d, groups)
	p.findings(d, o.Full)
	p.options(d)
	if o.Full {
		p.allProbes(d)
	} else {
		p.nilProbes(d, "Do nil and empty survive? (`serbench check` shows every probe)")
	}
	if len(d.Notes) > 0 {
		p.heading("Notes")
		for _, note := range d.Notes {
			p.paragraph(plain, 0, "- %s", note)
		}
	}
	return p.out.String()
}

// cutShort names the rows that were timed in fewer rounds than the others.
func (p *page) cutShort(g result.Group) {
	var cut []string
	for _, r := range g.Rows {
		if r.Rounds() > 0 && r.Rounds() < g.Rounds() {
			cut = append(cut, fmt.Sprint(r.Name(), " after ", r.Rounds()))
		}
	}
	if len(cut) > 0 {
		p.paragraph(plain, 0, "Rounds were cut to keep slow rows within their time (see -budget): %s.", strings.Join(cut, ", "))
	}
}

// title names a group by its mode, and by what else sets it apart from the others.
func title(g result.Group, all []result.Group) string {
	text := g.Mode + map[string]string{
		result.Message: ": each record alone", result.Batch: ": the whole slice as one value", result.File: ": all the records in one file",
		result.Redis: ": a key for each record", result.RedisBatch: ": the whole slice under one key",
	}[g.Mode]
	if slices.ContainsFunc(all, func(o result.Group) bool { return o.Records != g.Records }) {
		text += ", " + printable.Count(g.Records, "record")
	}
	if slices.ContainsFunc(all, func(o result.Group) bool { return o.CPU != g.CPU }) {
		text += fmt.Sprint(", GOMAXPROCS ", g.CPU)
	}
	if g.Rounds() > 0 {
		text += " (" + printable.Count(g.Rounds(), "round") + ")"
	}
	return text
}

func statusCell(s result.Status) cell {
	switch s {
	case result.Exact:
		return cell{string(s), green}
	case result.Equivalent:
		return cell{string(s), plain}
	case result.Lossy:
		return cell{string(s), yellow}
	}
	return cell{string(s), red}
}

// leadCells returns the place, name and status of the i-th row.
func leadCells(i int, r result.Ranked) []cell {
	place := ""
	if r.Tied {
		place = "="
	} else if r.Rounds() > 0 {
		place = strconv.Itoa(i + 1)
	}
	return []cell{{place, faint}, {r.Name(), plain}, statusCell(r.Status)}
}

func (p *page) group(g result.Group, baseline string) {
	versus := "×" + baseline
	base, _ := g.Find(baseline)
	sizeHeading, per := "size", float64(g.Records)
	if g.Mode == result.Batch {
		sizeHeading, per = "total", 1
	}

	rows := [][]cell{cells(faint, "#", "codec", "status", "encode", "±", versus, "cpu", "decode", "±", versus, "cpu", sizeHeading, "ratio", versus, "allocs")}
	for i, r := range g.Rows {
		row := leadCells(i, r)
		if r.Status.Works() {
			encode, decode := r.Ops[result.Encode], r.Ops[result.Decode]
			row = slices.Concat(row, opCells(encode), opCells(decode), cells(plain, size(float64(r.TotalBytes)/per), ratio(r.Row), "", ""))
			if base.TotalBytes > 0 {
				row[len(row)-2].text = scaled(float64(r.TotalBytes)/float64(base.TotalBytes), "")
			}
			if r.Rounds() > 0 {
				row[len(row)-1].text = count(encode.Allocs) + "/" + count(decode.Allocs)
			}
		}
		rows = append(rows, row)
	}
	p.grid("rllrrrRrrrRrrRR", rows)
}

// extras writes the operations that are not the whole job, apart from those that are.
func (p *page) extras(g result.Group, field string) {
	rows := [][]cell{cells(faint, "not the whole job", "encode native", "decode native", "access "+columns.Truncate(field, 40, "…"))}
	for _, r := range g.Rows {
		row := cells(plain, r.Name())
		for _, name := range []string{result.EncodeNative, result.DecodeNative, result.Access} {
			op := r.Ops[name]
			if g.Mode == result.File {
				op.MedianNS *= float64(r.Records)
			}
			row = append(row, opCells(op)[0])
		}
		if row[1].text+row[3].text != "" {
			rows = append(rows, row)
		}
	}
	if len(rows) > 1 {
		p.out.WriteString("\n")
		p.grid("lrrr", rows)
	}
}

// options writes what sets each safe row apart, ready to copy.
func (p *page) options(d *result.Document) {
	heading := sync.OnceFunc(func() { p.heading("Options of the :safe rows") })
	for _, c := range d.Codecs {
		if c.Options != "" {
			heading()
			p.paragraph(plain, 0, "%s", c.Name)
			for line := range strings.Lines(c.Options) {
				p.paragraph(plain, 2, "%s", strings.TrimSuffix(line, "\n"))
			}
		}
	}
}

// opCells returns an operation's median, its interval, its ratio and its CPU time.
func opCells(op result.Op) []cell {
	row := []cell{{}, {style: faint}, {}, {style: faint}}
	if len(op.SamplesNS) > 0 {
		row[0].text, row[3].text = duration(op.MedianNS), duration(op.CPUNS)
	}
	if op.LowNS != nil && op.HighNS != nil {
		row[1].text = spread(stats.Estimate{Median: op.MedianNS, Low: *op.LowNS, High: *op.HighNS, Bounded: true})
	}
	if op.Ratio != nil {
		row[2].text = scaled(op.Ratio.Median, "")
	}
	return row
}

func (p *page) legend(d *result.Document, groups []result.Group) {
	if d.Interrupted {
		p.heading("The run was interrupted; this is what had been finished.")
	}
	timed := slices.DeleteFunc(slices.Clone(groups), func(g result.Group) bool { return g.Rounds() == 0 })
	if len(timed) == 0 {
		return
	}
	p.out.WriteString("\n")
	explain := func(text string, modes ...string) {
		if slices.ContainsFunc(timed, func(g result.Group) bool { return slices.Contains(modes, g.Mode) }) {
			p.paragraph(faint, 0, "%s", text)
		}
	}
	p.paragraph(faint, 0, "Rows go by the time there and back. Times are medians.")
	explain("message and batch: times and allocs (encode/decode) are per record; cpu counts all cores.", result.Message, result.Batch)
	explain("file: times are for the whole file, flushed and closed, "+map[bool]string{true: "and", false: "but not"}[d.Fsync]+
		" synced; reads hit the page cache.", result.File)
	explain("redis: the p50 and p99 of one call; io leaves out serializing. Memory is by MEMORY USAGE.", result.Redis)
	explain("redis-batch: times are for the whole slice; io leaves out serializing.", result.RedisBatch)
	if slices.ContainsFunc(d.Rows, func(r result.Row) bool { return r.Ops[result.Access].MedianNS+r.Ops[result.EncodeNative].MedianNS > 0 }) {
		p.paragraph(faint, 0, "native leaves out converting to and from the generated type. access reads one field only.")
	}
	if slices.ContainsFunc(timed, func(g result.Group) bool { return g.Rounds() >= stats.MinRounds }) {
		p.paragraph(faint, 0, "± is the 95%% interval. = marks a tie: the row cannot be told from the one above it.")
	}
	if slices.ContainsFunc(d.Rows, func(r result.Row) bool { return r.Rounds() > 0 && r.Rounds() < stats.MinRounds }) {
		p.paragraph(plain, 0, "With fewer than %d rounds there is no 95%% interval, so none is given and ties are not marked.", stats.MinRounds)
	}
}
