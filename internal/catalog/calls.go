package catalog

import (
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Called returns the codec that a program uses when it calls a function of a package, or false if the package
// is of no library in the catalog. isExact is false for another major version of the library.
func Called(entries []Entry, pkg string) (e Entry, isExact, found bool) {
	for _, e := range entries {
		if e.Standard == nil {
			continue
		}
		for own, standard := range e.Standard.Imports {
			// One of its packages is the library with the behaviour of encoding/json.
			isCompat := standard == "encoding/json"
			if (pkg == own || pkg == standard && !isCompat) && isCompat == (e.Codec.Variant == unit.Compat) {
				return e, true, true
			}
		}
	}
	within := func(module string) bool { return pkg == module || strings.HasPrefix(pkg, module+"/") }
	for _, e := range entries {
		unversioned, _, _ := module.SplitPathVersion(e.Module)
		if e.Module != OwnModule && within(unversioned) {
			return e, within(e.Module), true
		}
	}
	return Entry{}, false, false
}

// Configured returns the variant of a library that some of its names choose, or false if they choose
// none or several.
func Configured(entries []Entry, library string, names []string) (Entry, bool) {
	i := slices.IndexFunc(entries, func(e Entry) bool {
		return e.Codec.Library == library && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(e.Configs, name) })
	})
	if i < 0 {
		return Entry{}, false
	}
	return entries[i], true
}

// A Helper is a method of a popular package that passes a value on to encoding/json.
type Helper struct {
	Package  string // without a major version
	Methods  []string
	Features []protocol.Feature
}

// Helpers returns those that serbench knows.
func Helpers() []Helper {
	const gin, echo, websocket = "github.com/gin-gonic/gin", "github.com/labstack/echo", "github.com/gorilla/websocket"
	type features = []protocol.Feature
	encoder, decoder := features{protocol.Encoding, protocol.Encoder}, features{protocol.Decoding, protocol.Decoder}
	return []Helper{
		{gin, strings.Fields("JSON AsciiJSON IndentedJSON JSONP SecureJSON AbortWithStatusJSON"), features{protocol.Encoding}},
		{gin, strings.Fields("PureJSON AbortWithStatusPureJSON"), append(slices.Clip(encoder), protocol.SetEscapeHTML)},
		{gin, strings.Fields("Bind BindJSON ShouldBind ShouldBindJSON ShouldBindBodyWithJSON"), decoder},
		{echo, strings.Fields("JSON JSONP"), encoder},
		{echo, []string{"JSONPretty"}, append(slices.Clip(encoder), protocol.Indenting)},
		{echo, strings.Fields("Bind BindBody"), decoder},
		{websocket, []string{"WriteJSON"}, encoder},
		{websocket, []string{"ReadJSON"}, decoder},
	}
}
