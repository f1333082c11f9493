package html

import (
	"slices"
	"strings"

	"serbench/internal/advise"
	"serbench/internal/report"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// A card is the advice for one use, as the run gave it. The script works it out anew from the
// [choices], for the reader's own numbers.
type card struct {
	result.Advice
	About     string
	Megabytes float64 // a second
}

// choices is what the script chooses among. page.js has the same types.
type choices struct {
	Baseline  string  `json:"baseline"`
	TieMargin float64 `json:"tieMargin"`
	// Bounds has, for so many sorted values, the index of the lower end of their median's
	// interval and that of the upper. It is null for too few.
	Bounds       [][]int        `json:"bounds"`
	Uses         map[string]use `json:"uses"`
	Requirements []requirement  `json:"-"`
}

type requirement struct {
	Trait   result.Trait
	Words   string
	Checked bool
}

type use struct {
	Stores   float64 `json:"stores"`
	InMemory bool    `json:"inMemory"`
	Offers   []offer `json:"offers"`
}

type offer struct {
	Name    string    `json:"name"`
	Library string    `json:"library"`
	Module  string    `json:"module"`
	Encode  float64   `json:"encode"`
	Decode  float64   `json:"decode"`
	Encodes []float64 `json:"encodes"` // by round
	Decodes []float64 `json:"decodes"`
	Bytes   float64   `json:"bytes"`

	Barred   string                  `json:"barred"`
	Lacks    map[result.Trait]string `json:"lacks"`
	DropsIn  bool                    `json:"dropsIn"`
	Upheaval int                     `json:"upheaval"`
	Screened bool                    `json:"screened"`
	Link     string                  `json:"link"` // to what it changes
	Price    []string                `json:"price"`
	Options  string                  `json:"options"`
	Command  string                  `json:"command"`
	Adopt    string                  `json:"adopt"`
}

func (p page) cards() ([]card, choices) {
	all := choices{Baseline: p.Baseline.String(), TieMargin: advise.TieMargin, Uses: map[string]use{}}
	var cards []card
	for _, a := range p.Advice {
		about := map[string]string{"rpc": "Each record is sent on its own.", "cache": "Each record is stored once, and read often.", "archive": "Many records are stored together."}
		cards = append(cards, card{a, about[a.Use], a.Bandwidth / 1e6})
		u := use{Stores: advise.Stores(a), InMemory: advise.InMemory(a), Offers: []offer{}}
		for _, o := range advise.Offers(p.Document, a) {
			u.Offers = append(u.Offers, p.offer(o))
			for len(all.Bounds) <= o.Rounds() {
				all.Bounds = append(all.Bounds, bounds(len(all.Bounds)))
			}
		}
		all.Uses[a.Use] = u
	}
	words := map[result.Trait]string{
		result.CrossLanguage: "other languages can read it", result.NoCodegen: "no generated code",
		result.ExactValues: "every value comes back identical", result.Deterministic: "equal values give equal bytes",
	}
	for _, trait := range result.Traits() {
		all.Requirements = append(all.Requirements, requirement{trait, words[trait], len(p.Advice) > 0 && slices.Contains(p.Advice[0].Require, trait)})
	}
	return cards, all
}

func (p page) offer(o advise.Offer) offer {
	out := offer{
		Name: o.Name(), Library: o.Codec.Library, Module: strings.TrimSpace(o.Library + " " + o.LibraryVersion),
		Encode: o.Encoding().MedianNS, Decode: o.Decoding().MedianNS, Encodes: o.Encoding().SamplesNS, Decodes: o.Decoding().SamplesNS, Bytes: o.Bytes,
		Barred: o.Barred(), Lacks: o.Lacks, DropsIn: o.DropsIn, Upheaval: o.Upheaval, Screened: o.Screened, Link: p.mark(o.Row).Link,
		Price: append([]string{}, o.Price...), Options: o.Traits.Options, Command: o.Command, Adopt: report.Adoption(p.Document, o.ID()),
	}
	if o.Switch != nil && o.Switch.Verdict != result.OtherFormat && o.Status != result.Lossy && p.differences(out.Name) != "" {
		out.Link = p.differences(out.Name)
	}
	switch o.Compression {
	case unit.Dictionary:
		out.Module += ", with zstd and a dictionary"
	case unit.None:
	default:
		out.Module += ", with " + string(o.Compression)
	}
	return out
}

// bounds asks package stats which of n values it takes, so that the script need not know how.
func bounds(n int) []int {
	if n < stats.MinRounds {
		return nil
	}
	indexes := make([]float64, n)
	for i := range indexes {
		indexes[i] = float64(i)
	}
	e := stats.Median(indexes)
	return []int{int(e.Low), int(e.High)}
}
