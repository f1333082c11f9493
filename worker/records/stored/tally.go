package stored

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"

	"serbench/support/migrate"
	"serbench/support/values"
	"serbench/worker/codec"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// A tally counts values, and keeps a uniform sample of those that decode.
type tally[T any] struct {
	most int
	rng  *rand.Rand
	kept []numbered[T]

	signature migrate.Signature

	protocol.Census
	decoded  int
	firstErr error
}

type numbered[T any] struct {
	value[T]
	number int
}

func (t *tally[T]) add(v value[T], err error) {
	t.Total++
	_, isNew := t.signature.Cut(v.stored)
	switch {
	case err != nil && isNew:
		t.New++
		return
	case err != nil:
		t.Failed, t.firstErr = t.Failed+1, cmp.Or(t.firstErr, err)
		return
	case isNew:
		t.Ambiguous++
	}
	if t.decoded++; v.isEmpty() {
		t.Empty++
	}
	if v.lacksCompression {
		t.Uncompressed++
	}
	if len(t.kept) < t.most {
		t.kept = append(t.kept, numbered[T]{v, t.decoded})
	} else if i := t.rng.IntN(t.decoded); i < t.most {
		t.kept[i] = numbered[T]{v, t.decoded}
	}
}

// sample returns the kept values in their stored order, less any that would take more than budget bytes.
func (t *tally[T]) sample(budget int) []numbered[T] {
	t.rng.Shuffle(len(t.kept), func(i, j int) { t.kept[i], t.kept[j] = t.kept[j], t.kept[i] })
	for i, v := range t.kept {
		if budget -= len(v.data); budget < 0 && i > 0 {
			t.kept = t.kept[:i]
			break
		}
	}
	slices.SortFunc(t.kept, func(a, b numbered[T]) int { return a.number - b.number })
	return t.kept
}

// usable returns an error if nothing was found.
func (t *tally[T]) usable(baseline unit.Choice) error {
	const advice = "give -baseline the codec and compressor that wrote it, such as msgpack, json+gzip or ours=./wire"
	switch {
	case t.decoded == 0:
		return fmt.Errorf("%s cannot decode the stored data (%w); %s", baseline, cmp.Or(t.firstErr, migrate.ErrOtherFormat), advice)
	case t.Empty == t.decoded:
		return fmt.Errorf("%s finds none of the type's fields in the stored data; check the type, and %s", baseline, advice)
	}
	return nil
}

// audit finds what some values hold and their records do not, by encoding those again. A baseline that goes
// by other keys than the program does would otherwise pass, with empty fields.
func (t *tally[T]) audit(x protocol.Extraction, c codec.Codec[T], sample []numbered[T]) {
	const mostValues, mostPaths = 1000, 20
	if !x.Syntax.SelfDescribing() {
		return
	}
	stored, again, encode := wireformat.Parser{Syntax: x.Syntax}, wireformat.Parser{Syntax: x.Syntax}, c.Owning()
	root := wireformat.Root(values.Model{}, reflect.TypeFor[T](), append([]string{"json"}, x.Tags...))
	note := func(d wireformat.Difference) {
		paths := &t.Ignored
		if d.At.Field != nil {
			paths = &t.Misread
		}
		isLost := d.Kind != wireformat.RenamedKey && d.Was != nil && !isBlank(d.Was) && (d.Got == nil || isBlank(d.Got))
		if isLost && len(*paths) < mostPaths && !slices.Contains(*paths, d.At.Path()) {
			*paths = append(*paths, d.At.Path())
		}
	}
	for _, v := range sample[:min(len(sample), mostValues)] {
		var data []byte
		if v.data == nil || panics.Catch(func() (err error) { data, err = encode(v.record); return err }) != nil {
			continue // verifying the baseline will report that
		}
		was, wasErr := stored.Parse(v.data)
		if got, err := again.Parse(data); wasErr == nil && err == nil {
			wireformat.Diff(&was, &got, root, note)
		}
	}
}

// isBlank reports whether a value says nothing: it is zero, or a map of such values.
func isBlank(n *wireformat.Node) bool {
	for _, value := range n.Members() {
		if !isBlank(value) {
			return false
		}
	}
	number, err := strconv.ParseFloat(string(n.Value), 64)
	return n.Kind == wireformat.Map || n.IsZero() || n.Kind == wireformat.Number && err == nil && number == 0 || bytes.HasPrefix(n.Value, []byte("0001-01-01T"))
}
