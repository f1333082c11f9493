package sample

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"serbench/internal/printable"
)

// A jsonReader finds the records in a stream of JSON values.
type jsonReader struct {
	src     *source
	dec     *jsontext.Decoder
	options Options
	records *reservoir[Record]
	novelty jsonNovelty
	scratch jsontext.Value
	lost    []string // the repeated keys whose values differed

	// While the first top-level array is read it is not yet known whether it
	// holds the records or is the first of them. Unless it is huge, it
	// is put together again here.
	firstArray []byte

	missed string   // the end of the -records path that was not found
	keys   []string // some keys that were there instead
}

func readJSON(src *source, o Options) (*Sample, error) {
	r := &jsonReader{src: src, dec: jsontext.NewDecoder(src, jsontext.AllowDuplicateNames(true)), options: o, records: newReservoir[Record](o)}
	if err := r.stream(); err != nil {
		return nil, r.explain(err)
	}
	var again jsonNovelty
	sample, others := r.records.items(func(record Record) bool { return again.isNovel(record.JSON) })
	s := &Sample{Records: sample, Total: r.records.seen, IsJSON: true}
	if len(r.lost) > 0 {
		s.Notes = append(s.Notes, "A key is repeated with another value, and the last is kept, as by encoding/json: "+list(r.lost)+".")
	}
	if s.Total > len(sample) && o.Target == nil && (r.records.overflowed() || r.novelty.places >= mostPlaces) {
		s.Notes = append(s.Notes, "The records vary too much to follow every field, so the type may lack some rare ones.")
	}
	switch {
	case s.Total == 0 && len(r.keys) > 0:
		return nil, src.fault(0, "nothing at -records %s; the keys there include %s", printable.ShellWord(o.Records), list(r.keys))
	case s.Total == 0:
		return nil, src.fault(1, "there are no records")
	case s.Total == 1 && o.Records == "":
		if path, n := bigArray(s.Records[0].JSON); n > 0 && findField(o.Target, strings.Split(path, ".")[0]) == nil {
			s.Notes = append(s.Notes, fmt.Sprintf("The file is read as one record, but most of it is an array of %d. "+
				"To measure those as the records, add: -records %s", n, printable.ShellWord(path)))
		}
	}
	if s.Type = o.Target; s.Type == nil {
		if err := s.infer(others, o); err != nil {
			return nil, src.fault(0, "%v", err)
		}
	}
	return s, nil
}

func (r *jsonReader) stream() error {
	path := strings.TrimPrefix(strings.ReplaceAll(r.options.Records, "[]", ""), ".")
	each := func() error { return r.find(path) }
	if r.options.Records == "" {
		each = r.record
		if r.dec.PeekKind() == '[' {
			if err := r.leadingArray(); err != nil {
				return err
			}
		}
	}
	for {
		if err := each(); errors.Is(err, io.EOF) {
			return r.src.err
		} else if err != nil {
			return err
		}
	}
}

// leadingArray reads an array at the start of the file.
func (r *jsonReader) leadingArray() error {
	r.firstArray = []byte("[")
	if err := r.elements(r.record); err != nil {
		return err
	}
	first := r.firstArray
	r.firstArray = nil
	if r.dec.PeekKind() == 0 {
		return nil // the end, or a fault that the next read reports
	}
	if first == nil {
		return r.src.fault(1, "the file has several large arrays; to take the elements of each as the records, add: -records .")
	}
	r.records, r.novelty = newReservoir[Record](r.options), jsonNovelty{}
	first = append([]byte(strings.TrimSuffix(string(first), ",")), ']')
	return r.offer(first, 1)
}

// elements calls each to read every element of the array that is next.
func (r *jsonReader) elements(each func() error) error {
	if _, err := r.dec.ReadToken(); err != nil {
		return err
	}
	for r.dec.PeekKind() != ']' {
		if err := each(); err != nil {
			return err
		}
	}
	_, err := r.dec.ReadToken()
	return err
}

// find reads the next value, and takes the records at path in it. It goes into
// every element of an array on the way.
func (r *jsonReader) find(path string) error {
	switch kind := r.dec.PeekKind(); {
	case kind == '[' && path == "":
		return r.elements(r.record)
	case kind == '[':
		return r.elements(func() error { return r.find(path) })
	case path == "" && kind != 'n':
		return r.record()
	case kind != '{':
		return r.skip()
	}
	if _, err := r.dec.ReadToken(); err != nil {
		return err
	}
	for r.dec.PeekKind() != '}' {
		token, err := r.dec.ReadToken()
		if err != nil {
			return err
		}
		// Matching by prefix lets a key have dots of its own.
		key := token.String()
		rest, ok := strings.CutPrefix(path+".", key+".")
		if !ok {
			rest, ok = strings.CutPrefix(path+".", "*.")
		}
		if ok {
			err = r.find(strings.TrimSuffix(rest, "."))
		} else {
			r.noteKey(key, path)
			err = r.skip()
		}
		if err != nil {
			return err
		}
	}
	_, err := r.dec.ReadToken()
	return err
}

// noteKey remembers a key that was met in place of path, if the search has got no
// further anywhere else.
func (r *jsonReader) noteKey(key, path string) {
	if r.keys == nil || len(path) < len(r.missed) {
		r.keys, r.missed = nil, path
	}
	if quoted := quote(key); path == r.missed && len(r.keys) < 6 && !slices.Contains(r.keys, quoted) {
		r.keys = append(r.keys, quoted)
	}
}

// skip passes over a value of any size.
func (r *jsonReader) skip() error {
	for depth := r.dec.StackDepth(); ; {
		if _, err := r.dec.ReadToken(); err != nil {
			return err
		}
		if r.src.release(r.dec.InputOffset()); r.dec.StackDepth() == depth {
			return nil
		}
	}
}

// record reads the next value as a record.
func (r *jsonReader) record() error {
	value, err := r.dec.ReadValue()
	if err != nil {
		return err
	}
	end := r.dec.InputOffset()
	r.src.release(end - int64(len(value)))
	line := r.src.line
	r.src.release(end)

	if r.firstArray != nil {
		if len(r.firstArray)+len(value) > MaxRecordBytes/4 {
			r.firstArray = nil
		} else {
			r.firstArray = append(append(r.firstArray, value...), ',')
		}
	}
	return r.offer(value, line)
}

func (r *jsonReader) offer(value jsontext.Value, line int) (err error) {
	if len(value) > MaxRecordBytes {
		return r.src.fault(line, "%v", errRecordSize)
	}
	switch depth, values := extent(value); {
	case depth > MaxDepth:
		return r.src.fault(line, "%v", errDepth)
	case values > MaxRecordValues:
		return r.src.fault(line, "a record has more values than the limit of %s%s", printable.Int(MaxRecordValues), r.hint(string(value)))
	}
	r.records.offer(r.novelty.isNovel(string(value)), func() (Record, int) {
		r.scratch = append(r.scratch[:0], value...)
		err = r.scratch.Compact()
		text := string(r.scratch)
		if !r.scratch.IsValid() {
			text = withoutRepeats(gjson.Parse(text), &r.lost)
		}
		return Record{line, text}, len(text)
	})
	return err
}

// hint says how to get at the records inside one that is too large, if it seems to have some.
func (r *jsonReader) hint(record string) string {
	if path, n := bigArray(record); n > 0 && r.options.Records == "" {
		return "; to measure the array inside it, add -records " + printable.ShellWord(path)
	}
	return ""
}

var errDepth = fmt.Errorf("a record is nested deeper than the limit of %d levels", MaxDepth)

// extent returns how deep the valid JSON in text is nested, and about how many values it has.
func extent(text []byte) (deepest, values int) {
	level, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == ',':
			values++
		case c == '{' || c == '[':
			values++
			level++
			deepest = max(deepest, level)
		case c == '}' || c == ']':
			level--
		}
	}
	return deepest, values
}

// explain turns an error from reading into one that gives the place and the cause.
func (r *jsonReader) explain(err error) error {
	if _, ok := errors.AsType[*Error](err); ok {
		return err
	}
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	if !isSyntax || r.src.err != nil && errors.Is(err, r.src.err) {
		fault := cmp.Or(r.src.failure(), err)
		if e, ok := errors.AsType[*Error](fault); ok && errors.Is(r.src.err, errRecordSize) {
			e.Reason += r.hint(string(r.src.pending))
		}
		return fault
	}

	r.src.release(syntax.ByteOffset)
	reason := "invalid JSON: " + syntax.Err.Error()
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		reason = "the JSON ends in the middle of a value; is the file truncated?"
	case strings.Contains(reason, "exceeded max depth"):
		reason = errDepth.Error()
	}
	return &Error{r.src.name, r.src.line, r.src.column, reason}
}

// bigArray finds an array that makes up most of an object, which may be cut
// short, and returns its path and length. The length is 0 if there is none.
func bigArray(object string) (path string, n int) {
	value := gjson.Parse(object)
	var keys []string
	for value.IsObject() || value.IsArray() && len(keys) > 0 {
		var largest, largestKey gjson.Result
		count := 0
		value.ForEach(func(key, member gjson.Result) bool {
			if count++; len(member.Raw) > len(largest.Raw) {
				largest, largestKey = member, key
			}
			return true
		})
		switch {
		case 2*len(value.Raw) < len(object) || len(keys) > MaxDepth:
			return "", 0
		case value.IsObject():
			keys = append(keys, largestKey.Str)
		case count > 1:
			return strings.Join(keys, "."), count
		}
		value = largest
	}
	return "", 0
}

// quote makes a user's text safe and short for a message.
func quote(text string) string {
	if runes := []rune(text); len(runes) > 40 {
		text = string(runes[:39]) + "…"
	}
	return strconv.Quote(text)
}
