package formats

import (
	"github.com/tieout/tieout/formats/internal/render"
	"github.com/tieout/tieout/formats/internal/render/json"
	"github.com/tieout/tieout/sdk"
)

func reports() []sdk.Renderer {
	return []sdk.Renderer{
		{Name: "table", Help: "A readable summary, for a terminal.", Render: render.Table},
		{Name: "json", Help: "One JSON object, for programs.", Render: json.Render},
		{Name: "markdown", Help: "A summary for a pull request.", Render: render.Markdown},
		{Name: "junit", Help: "JUnit XML, for a CI system.", Render: render.JUnit},
		{Name: "html", Help: "One self-contained page, for a sign-off.", Render: render.HTML},
	}
}
