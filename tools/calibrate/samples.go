package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// This file makes inputs that are no workload of serbench's.

// writeSample writes so many records as JSON Lines, and returns the file's path.
func (l *lab) writeSample(name string, count int, record func(rng *rand.Rand) map[string]any) (string, error) {
	var text bytes.Buffer
	rng, enc := rand.New(rand.NewPCG(1, 1)), json.NewEncoder(&text)
	for range count {
		if err := enc.Encode(record(rng)); err != nil {
			return "", err
		}
	}
	path := filepath.Join(l.dir, name)
	return path, os.WriteFile(path, text.Bytes(), 0o600)
}

func oneOf(rng *rand.Rand, words ...string) string { return words[rng.IntN(len(words))] }

func moment(rng *rand.Rand) time.Time { return time.Unix(1_750_000_000+rng.Int64N(3_000_000), 0).UTC() }

// series is a list of timestamped points.
func series(rng *rand.Rand) map[string]any {
	var points []map[string]any
	for at, n := moment(rng), 4+rng.IntN(12); len(points) < n; at = at.Add(15 * time.Second) {
		points = append(points, map[string]any{"at": at, "value": float64(rng.IntN(100_000)) / 100, "count": rng.IntN(500)})
	}
	return map[string]any{"metric": oneOf(rng, "cpu.user", "disk.read_bytes", "http.latency"), "host": fmt.Sprint("web-", rng.IntN(40)), "readings": points}
}

// session is an entry of a cache, of about 300 bytes.
func session(rng *rand.Rand) map[string]any {
	return map[string]any{
		"session_id": fmt.Sprintf("%016x%016x", rng.Uint64(), rng.Uint64()),
		"user_id":    rng.IntN(10_000_000),
		"country":    oneOf(rng, "US", "DE", "JP", "BR"),
		"plan":       oneOf(rng, "free", "pro", "enterprise"),
		"last_page":  "/" + oneOf(rng, "cart", "search", "profile", "product") + "/" + oneOf(rng, "detail", "history", "review"),
		"flags":      []string{oneOf(rng, "new_checkout", "dark_mode"), oneOf(rng, "beta_search", "upsell_banner")},
		"user_agent": oneOf(rng, "Mozilla/5.0 (Macintosh) Safari/605.1", "Mozilla/5.0 (Windows NT 10.0) Chrome/126.0"),
		"expires_at": moment(rng),
		"cart_total": float64(rng.IntN(50_000)) / 100,
	}
}

const metricsProto = `syntax = "proto3";
import "google/protobuf/timestamp.proto";
enum Kind { KIND_COUNTER = 0; KIND_GAUGE = 1; KIND_HISTOGRAM = 2; }
message Family { string name = 1; string description = 2; Kind kind = 3; repeated Series series = 4; }
message Series {
  message Label { string key = 1; string text = 2; }
  message Histogram { repeated double bounds = 1; repeated uint64 counts = 2; }
  repeated Label labels = 1;
  google.protobuf.Timestamp at = 2;
  oneof value { double number = 3; Histogram histogram = 4; }
}`
