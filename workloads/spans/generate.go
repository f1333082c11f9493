package spans

import (
	"fmt"
	"math/rand/v2"
	"strconv"
)

// Generate returns spans with 8 tags of their own and 4 of their process.
func Generate(count int, seed uint64) []Span {
	return generate(count, seed, func(g generator, s *Span) {
		s.Tags, s.Process.Tags = g.spanTags(), g.processTags()
	})
}

// GenerateUnicode returns spans with 4 tags that aren't ASCII.
func GenerateUnicode(count int, seed uint64) []Span {
	return generate(count, seed, func(g generator, s *Span) {
		s.Tags = []KeyValue{
			text("顧客.名前", g.pick("山田 太郎", "佐藤 花子", "鈴木 一郎")),
			text("город", g.pick("Новосибирск", "Екатеринбург", "Владивосток")),
			text("état", g.pick("commande expédiée", "paiement refusé", "article épuisé")),
			text("réaction", g.pick("🎉🚀✨", "😀👍🏽", "🔥📦🛒")),
		}
		s.Process.Tags = []KeyValue{}
	})
}

// GenerateTagMap returns spans with the tags of [Generate] as maps, which include a
// bool and a number.
func GenerateTagMap(count int, seed uint64) []Span {
	return generate(count, seed, func(g generator, s *Span) {
		s.Tag, s.Process.Tag = asMap(g.spanTags()), asMap(g.processTags())
		s.Tag["sampler.param"], s.Tag["http.status_code"] = true, float64(200+100*g.IntN(4))
		s.Tags, s.Process.Tags = []KeyValue{}, []KeyValue{}
	})
}

type generator struct{ *rand.Rand }

func generate(count int, seed uint64, tag func(generator, *Span)) []Span {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	const epochMicros = 1_735_689_600_000_000 // 2025
	spans := make([]Span, count)
	for i := range spans {
		trace, start := g.id()+g.id(), epochMicros+g.Uint64N(86_400_000_000)
		spans[i] = Span{
			TraceID: trace, SpanID: g.id(), Flags: 1,
			OperationName: g.pick("GET /orders/{id}", "POST /checkout", "GET /search", "PUT /cart/items"),
			References:    []Reference{{RefType: "CHILD_OF", TraceID: trace, SpanID: g.id()}},
			StartTime:     start, StartTimeMillis: start / 1000, Duration: 200 + g.Uint64N(90_000),
			Logs:    []Log{g.log(start+50, "request received"), g.log(start+150, "response written")},
			Process: Process{ServiceName: g.pick("storefront", "checkout", "inventory")},
		}
		tag(g, &spans[i])
	}
	return spans
}

func (g generator) log(at uint64, event string) Log {
	return Log{Timestamp: at, Fields: []KeyValue{text("event", event), text("handler", g.pick("OrderController.get", "CartController.put"))}}
}

func (g generator) spanTags() []KeyValue {
	return []KeyValue{
		text("sampler.type", "const"),
		text("sampler.param", "true"),
		text("span.kind", g.pick("server", "client")),
		text("http.method", g.pick("GET", "POST", "PUT")),
		text("http.url", fmt.Sprint("https://shop.example.com/orders/", 10_000+g.IntN(90_000))),
		text("http.status_code", strconv.Itoa(200+100*g.IntN(4))),
		text("component", "net/http"),
		text("internal.span.format", "proto"),
	}
}

func (g generator) processTags() []KeyValue {
	return []KeyValue{
		text("hostname", fmt.Sprintf("web-%05x", g.IntN(1<<20))),
		text("ip", fmt.Sprint("192.0.2.", 1+g.IntN(254))),
		text("client-uuid", g.id()),
		text("jaeger.version", "Go-2.30.0"),
	}
}

func (g generator) id() string { return fmt.Sprintf("%016x", g.Uint64()) }

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func text(key, value string) KeyValue { return KeyValue{Key: key, Type: "string", Value: value} }

func asMap(tags []KeyValue) map[string]any {
	m := map[string]any{}
	for _, tag := range tags {
		m[tag.Key] = tag.Value
	}
	return m
}
