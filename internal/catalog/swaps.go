package catalog

import "strings"

// A Swap says how the package that serbench swap adds to a module calls a library.
type Swap struct {
	// Imports holds the import path for each name that the code below uses, besides json for encoding/json.
	Imports map[string]string
	// Config, if set, is an expression in which %s stands for the options. Its value is called config.
	Config string
	// Marshal is an expression of v, and Unmarshal of data and v.
	Marshal, Unmarshal string
	// Platforms is a build constraint, if the library does not support all of them.
	Platforms string
	Options   []SwapOption
}

// A SwapOption makes a library do one thing as encoding/json does.
type SwapOption struct {
	// Code switches it on, and has the word true once.
	Code string
	// Preserves completes the sentence "With it, ...".
	Preserves string
	// Helper declares a function that Code calls.
	Helper string
}

// Name returns the identifier by which the library's documentation knows the option.
func (o SwapOption) Name() string {
	name := strings.TrimRight(strings.Split(o.Code, "true")[0], "(: ")
	return name[strings.LastIndex(name, ".")+1:]
}

// swapLike returns the Swap of a library that has no options, and whose functions are those of holder.
func swapLike(name, path, holder string) *Swap {
	return &Swap{Imports: map[string]string{name: path}, Marshal: holder + ".Marshal(v)", Unmarshal: holder + ".Unmarshal(data, v)"}
}

func swapSonic() *Swap {
	return &Swap{
		Imports: map[string]string{"sonic": "github.com/bytedance/sonic"},
		// Without CopyString, a decoded string keeps the whole input alive.
		Config: "sonic.Config{\nCopyString: true,\n%s}.Froze()", Marshal: "config.Marshal(v)", Unmarshal: "config.Unmarshal(data, v)",
		Platforms: "(amd64 || arm64)",
		Options: []SwapOption{
			{Code: "EscapeHTML: true", Preserves: "<, > and & are escaped"},
			{Code: "SortMapKeys: true", Preserves: "the keys of a map are sorted"},
			{Code: "CompactMarshaler: true", Preserves: "the output of MarshalJSON methods is compacted"},
			{Code: "ValidateString: true", Preserves: "invalid UTF-8 is replaced, and control characters in input are refused"},
		},
	}
}

func swapJSONv2() *Swap {
	return &Swap{
		Imports: map[string]string{"jsonv2": jsonv2Module, "jsontext": jsonv2Module + "/jsontext", "jsonv1": jsonv2Module + "/v1"},
		Config:  "jsonv2.JoinOptions(\n%s)", Marshal: "jsonv2.Marshal(v, config)", Unmarshal: "jsonv2.Unmarshal(data, v, config)",
		Options: []SwapOption{
			{Code: "jsonv1.OmitEmptyWithLegacySemantics(true)", Preserves: "omitempty leaves out false and 0; the tag omitzero does that too"},
			{Code: "jsonv2.FormatNilSliceAsNull(true)", Preserves: "a nil slice is written as null, and not as []"},
			{Code: "jsonv2.FormatNilMapAsNull(true)", Preserves: "a nil map is written as null, and not as {}"},
			{Code: "jsonv2.MatchCaseInsensitiveNames(true)", Preserves: "a key matches its field in any letter case; the tag case:ignore does that too"},
			{Code: "jsonv1.MatchCaseSensitiveDelimiter(true)", Preserves: "_ and - still count when a key matches in another letter case"},
			{Code: "jsonv1.MergeWithLegacySemantics(true)", Preserves: "null and absent keys leave what the target already holds"},
			{Code: "jsonv2.Deterministic(true)", Preserves: "the keys of a map are sorted"},
			{Code: "jsontext.EscapeForHTML(true)", Preserves: "<, > and & are escaped"},
			{Code: "jsontext.EscapeForJS(true)", Preserves: "U+2028 and U+2029 are escaped"},
			{Code: "jsontext.AllowDuplicateNames(true)", Preserves: "a repeated key is accepted"},
			{Code: "jsontext.AllowInvalidUTF8(true)", Preserves: "invalid UTF-8 is replaced, and not refused"},
			{Code: "jsontext.PreserveRawStrings(true)", Preserves: "strings from MarshalJSON methods keep their escapes"},
			{Code: "jsonv1.CallMethodsWithLegacySemantics(true)", Preserves: "marshaling methods are called in the same cases"},
			{Code: "jsonv1.FormatByteArrayAsArray(true)", Preserves: "a byte array is a list of numbers, and not base64"},
			{Code: "jsonv1.FormatBytesWithLegacySemantics(true)", Preserves: "a slice of a named byte type is base64"},
			{Code: "jsonv1.FormatDurationAsNano(true)", Preserves: "a time.Duration is a number of nanoseconds"},
			{Code: "jsonv1.ParseBytesWithLooseRFC4648(true)", Preserves: "base64 may have line breaks"},
			{Code: "jsonv1.ParseTimeWithLooseRFC3339(true)", Preserves: "a time need not follow RFC 3339 strictly"},
			{Code: "jsonv1.ReportErrorsWithLegacySemantics(true)", Preserves: "a malformed tag or a struct without exported fields is no error"},
			{Code: "jsonv1.StringifyWithLegacySemantics(true)", Preserves: "the tag option string applies to booleans and strings too"},
			{Code: "jsonv1.UnmarshalArrayFromAnyLength(true)", Preserves: "an array is read from a list of any length"},
			{Code: "keepNumbers(true)", Preserves: "a json.Number is a number, and not a string", Helper: keepNumbers},
		},
	}
}

const keepNumbers = `// keepNumbers leaves json.Number to encoding/json, because this version of the library takes it for a string.
func keepNumbers(on bool) jsonv2.Options {
	if !on {
		return jsonv2.JoinOptions()
	}
	return jsonv2.JoinOptions(
		jsonv2.WithMarshalers(jsonv2.MarshalFunc(func(n json.Number) ([]byte, error) { return json.Marshal(n) })),
		jsonv2.WithUnmarshalers(jsonv2.UnmarshalFunc(func(data []byte, n *json.Number) error { return json.Unmarshal(data, n) })),
	)
}`
