package input

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"serbench/internal/input/gotype"
	"serbench/internal/schema"
	"serbench/internal/suggest"
)

// A Codec is one of the user's own, as the command line names it.
type Codec struct {
	Name string // of its row
	Ref  gotype.Ref
}

var (
	codecName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)
	version   = regexp.MustCompile(`[./]v\d+$`)
)

// IsCodec reports whether text has the form [NAME=]PACKAGE[.VALUE], which no listed row's name has.
func IsCodec(text string) bool { return strings.ContainsAny(text, `=./\`) }

// ParseCodec reads such a text. With no NAME, the row is called after the value or the package.
func ParseCodec(text string) (Codec, error) {
	name, source, named := strings.Cut(text, "=")
	if !named {
		source = text
	}
	c := Codec{strings.TrimSpace(name), gotype.ParseCodecRef(strings.TrimSpace(source))}
	switch {
	case c.Ref.Package == "":
		return c, fmt.Errorf("%s names no package; write it like ours=./internal/wire", text)
	case named:
	case c.Ref.Name != "":
		c.Name = c.Ref.Name
	default:
		c.Name = path.Base(version.ReplaceAllString(filepath.ToSlash(source), ""))
	}
	if c.Name = strings.ToLower(c.Name); !codecName.MatchString(c.Name) {
		return c, fmt.Errorf("%q cannot be a codec's name, which has letters, digits, - and _; give one, such as ours=%s", c.Name, source)
	}
	return c, nil
}

// A CodecError says that one of them can't be used.
type CodecError struct {
	Name string
	Err  error
}

func (e *CodecError) Error() string { return fmt.Sprintf("codec %s: %v", e.Name, e.Err) }

// CodecNames returns the codecs as far as they are known before they are loaded.
func (s Spec) CodecNames() []schema.Codec {
	var codecs []schema.Codec
	for _, c := range s.Codecs {
		codecs = append(codecs, schema.Codec{Name: c.Name})
	}
	return codecs
}

func (s Spec) codecRefs() []gotype.Ref {
	var refs []gotype.Ref
	for _, c := range s.Codecs {
		refs = append(refs, c.Ref)
	}
	return refs
}

// readCodecs adds them to the input. record is its type, if that has been loaded with them.
func (s Spec) readCodecs(l *gotype.Loader, in *Input, record *gotype.Ref) error {
	in.CodecOrigins = map[string]Origin{}
	for _, c := range s.Codecs {
		codec, err := l.Codec(c.Name, c.Ref, record)
		if err != nil {
			return &CodecError{c.Name, withHint(err)}
		}
		in.Codecs, in.CodecOrigins[c.Name] = append(in.Codecs, codec), origin(l, c.Ref)
	}
	return nil
}

// blameCodec names the codec, if any, whose package is the one that could not be loaded.
func (s Spec) blameCodec(err error) error {
	if unloaded, ok := errors.AsType[*gotype.LoadError](err); ok {
		for _, c := range s.Codecs {
			if c.Ref == unloaded.Ref {
				return &CodecError{c.Name, err}
			}
		}
	}
	return err
}

func withHint(err error) error {
	if missing, ok := errors.AsType[*gotype.NotFoundError](err); ok {
		return fmt.Errorf("%w%s", err, suggest.Hint(missing.Name, missing.Others))
	}
	return err
}
