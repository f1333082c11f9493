// Package printable prepares text and numbers for people to read.
package printable

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Line makes text one line that a terminal shows and does not obey. Names, values
// and libraries' errors all carry text from a user's files.
func Line(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			out.WriteByte(' ')
		case strconv.IsGraphic(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// Count returns n and a noun, as in "1 record" or "10,000 records".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Int(n) + " " + noun
}

// Int returns n with its thousands set apart.
func Int(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// List joins items, and leaves off those after the first most.
func List(items []string, most int) string {
	if len(items) > most {
		return strings.Join(items[:most], ", ") + " and " + Int(len(items)-most) + " more"
	}
	return strings.Join(items, ", ")
}

// Either joins alternatives, as in "a, b or c".
func Either(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " or " + items[last]
	}
	return strings.Join(items, "")
}

var plainWord = regexp.MustCompile(`^[\w./:,=+-]+$`)

// ShellWord quotes text so that pasting it into a shell runs nothing.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Strings returns each of values as text.
func Strings[T any](values []T) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = fmt.Sprint(v)
	}
	return texts
}
