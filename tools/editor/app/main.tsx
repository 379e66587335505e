import "./style/page.css";
import "./style/form.css";
import "./style/live.css";

import { render } from "preact";

import { followContent } from "./content/store";
import { followGame } from "./live/store";
import { Shell } from "./shell";

followContent();
followGame();
render(<Shell />, document.body);
