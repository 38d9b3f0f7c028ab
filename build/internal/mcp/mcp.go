// Package mcp offers ingest and compare as read-only tools over the Model
// Context Protocol.
package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/reverify-dev/reverify/build/internal/receiptfile"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/receipt"
)

// tool makes a document of the receipts that its arguments name.
type tool struct {
	name, description string
	arguments         []string
	make              func(bundles []*receipt.Bundle) (document []byte, advisories finding.List)
}

var tools = []tool{
	{
		"ingest_verification_receipt",
		"Check the receipt of a test run and return its bundle: verdicts, budgets, failures and blast radius. " +
			"Any advisories follow the bundle, and say where its verdict flatters the evidence.",
		[]string{"receipt"},
		func(b []*receipt.Bundle) ([]byte, finding.List) { return b[0].JSON(), b[0].Advisories },
	},
	{
		"compare_verification_receipts",
		"Compare the receipts of two test runs. Runs of different commits are observed_only even if tests broke, " +
			"so read any advisories that follow the comparison.",
		[]string{"baseline", "current"},
		func(b []*receipt.Bundle) ([]byte, finding.List) {
			c := receipt.Compare(b[0], b[1])
			return c.JSON(), c.AllAdvisories()
		},
	},
}

// Serve answers requests about the repository in dir until the input ends.
func Serve(ctx context.Context, dir, version string, in io.Reader, out io.Writer) error {
	if _, err := receiptfile.Open(dir); err != nil {
		return err
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "reverify", Version: version},
		&sdk.ServerOptions{Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}})
	for _, t := range tools {
		server.AddTool(t.definition(), func(_ context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			result, err := t.call(dir, request.Params.Arguments)
			if err != nil {
				return refusal(err.Error()), nil
			}
			return result, nil
		})
	}
	server.AddReceivingMiddleware(refuseUnknownTools)
	return server.Run(ctx, inTurn{&sdk.IOTransport{Reader: io.NopCloser(in), Writer: leftOpen{out}}})
}

func (t tool) definition() *sdk.Tool {
	properties := map[string]any{}
	for _, name := range t.arguments {
		properties[name] = map[string]string{"type": "string",
			"description": "The path of a receipt, relative to the repository, with forward slashes and no leading ./"}
	}
	return &sdk.Tool{
		Name:        t.name,
		Description: t.description,
		InputSchema: map[string]any{"type": "object", "additionalProperties": false, "required": t.arguments, "properties": properties},
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
	}
}

func (t tool) call(dir string, rawArguments json.RawMessage) (*sdk.CallToolResult, error) {
	var arguments map[string]string
	err := json.Unmarshal(rawArguments, &arguments)
	isBlank := func(name string) bool { return strings.TrimSpace(arguments[name]) == "" }
	if err != nil || len(arguments) != len(t.arguments) || slices.ContainsFunc(t.arguments, isBlank) {
		return nil, fmt.Errorf("%s takes a path for %s, and no other argument", t.name, strings.Join(t.arguments, " and for "))
	}
	root, err := receiptfile.Open(dir)
	if err != nil {
		return nil, err
	}
	var bundles []*receipt.Bundle
	for _, name := range t.arguments {
		r, err := root.LoadStrict(arguments[name])
		if err != nil {
			return nil, err
		}
		bundles = append(bundles, receipt.Ingest(r))
	}
	document, advisories := t.make(bundles)
	structured := map[string]any{"result": json.RawMessage(document)}
	result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(document)}}, StructuredContent: structured}
	if len(advisories) > 0 {
		lines := []string{"Advisories:"}
		for _, f := range advisories {
			lines = append(lines, "- "+f.Code+": "+f.Detail)
		}
		result.Content, structured["advisories"] = append(result.Content, &sdk.TextContent{Text: strings.Join(lines, "\n")}), advisories
	}
	return result, nil
}

func refusal(message string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: message}}, IsError: true}
}

// refuseUnknownTools answers with a tool's error, as the receipt format asks,
// where the SDK would answer with the protocol's.
func refuseUnknownTools(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil &&
			!slices.ContainsFunc(tools, func(t tool) bool { return t.name == call.Params.Name }) {
			return refusal(fmt.Sprintf("there is no tool %q", call.Params.Name)), nil
		}
		return next(ctx, method, request)
	}
}
