package html

import (
	"slices"

	"serbench/internal/advise"
	"serbench/internal/result"
	"serbench/internal/stats"
)

// A card is the advice for one use. It has the text for every candidate, and the script shows that of
// the one which the reader's numbers and requirements select.
type card struct {
	result.Advice
	About     string
	Megabytes float64 // a second
	Section   int     // the index of the measurements that it is drawn from
	Offers    []advise.Offer
	NoDropIn  string
}

// figures is what the script calculates with. page.js has the same types.
type figures struct {
	Baseline   string            `json:"baseline"`
	Phrases    map[string]string `json:"phrases"`
	TieMargin  float64           `json:"tieMargin"`
	SizeMargin float64           `json:"sizeMargin"`
	DropIn     result.Trait      `json:"dropIn"`
	// Bounds has, for so many sorted values, the index of the lower end of their median's
	// interval and that of the upper. It is null for too few.
	Bounds [][]int        `json:"bounds"`
	Uses   map[string]use `json:"uses"`
}

type use struct {
	Stores float64 `json:"stores"`
	Offers []offer `json:"offers"`
}

type offer struct {
	Name       string `json:"name"`
	Named      string `json:"named"` // with its format
	Library    string `json:"library"`
	Codec      string `json:"codec"`
	Compressor string `json:"compressor"` // "" for none

	Encode  float64   `json:"encode"`
	Decode  float64   `json:"decode"`
	Encodes []float64 `json:"encodes"` // by round
	Decodes []float64 `json:"decodes"`
	Bytes   float64   `json:"bytes"`

	Rejected  bool           `json:"rejected"`
	ExcusedBy []result.Trait `json:"excusedBy"`
	Lacks     []result.Trait `json:"lacks"`
	Upheaval  int            `json:"upheaval"`
}

func (p page) cards(groups []result.Group) ([]card, figures) {
	all := figures{
		Baseline: p.Baseline.String(), Phrases: advise.Phrases(), TieMargin: advise.TieMargin, SizeMargin: advise.SizeMargin,
		DropIn: result.DropIn, Uses: map[string]use{},
	}
	var cards []card
	for _, a := range p.Advice {
		c := card{Advice: a, About: advise.About(a), Megabytes: a.Bandwidth / 1e6}
		c.Section = slices.IndexFunc(groups, func(g result.Group) bool { return g.Setting == a.Setting })
		c.Offers, c.NoDropIn = advise.Offers(p.Document, a)
		u := use{Stores: advise.Stores(a), Offers: []offer{}}
		for _, o := range c.Offers {
			u.Offers = append(u.Offers, newOffer(o))
			for len(all.Bounds) <= o.Rounds() {
				all.Bounds = append(all.Bounds, bounds(len(all.Bounds)))
			}
		}
		cards, all.Uses[a.Use] = append(cards, c), u
	}
	return cards, all
}

func newOffer(o advise.Offer) offer {
	out := offer{
		Name: o.Name(), Named: o.Named, Library: o.Codec.Library, Codec: o.Codec.String(),
		Encode: o.Encoding().MedianNS, Decode: o.Decoding().MedianNS, Encodes: o.Encoding().SamplesNS, Decodes: o.Decoding().SamplesNS, Bytes: o.Bytes,
		Rejected: len(o.Objections) > 0, Lacks: lackedTraits(o.Candidate), Upheaval: o.Upheaval,
		ExcusedBy: slices.DeleteFunc(result.Traits(), func(t result.Trait) bool { return !o.IsExcusedBy(t) }),
	}
	if o.ID().Compressed() {
		out.Compressor = string(o.Compression)
	}
	return out
}

func lackedTraits(c advise.Candidate) []result.Trait {
	return slices.DeleteFunc(result.Traits(), func(t result.Trait) bool { _, lacks := c.Lacks[t]; return !lacks })
}

// A requirement is a check box.
type requirement struct {
	Trait   result.Trait
	Words   string
	Checked bool
}

func requirements(d *result.Document) (all []requirement) {
	words := map[result.Trait]string{
		result.CrossLanguage: "other languages can read it",
		result.NoCodegen:     "it needs no generated code",
		result.ExactValues:   "every value comes back identical",
		result.Deterministic: "equal values give equal bytes",
		result.DropIn:        "it is a drop-in replacement, so stored data and clients stay as they are",
	}
	for _, trait := range result.Traits() {
		all = append(all, requirement{trait, words[trait], len(d.Advice) > 0 && slices.Contains(d.Advice[0].Require, trait)})
	}
	return all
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
