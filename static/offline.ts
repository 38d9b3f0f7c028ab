// The verifier as one file, which carries its Worker and its module and may fetch nothing.
import { addCopying } from "./copy";
import { one } from "./dom";
import { Verifier } from "./verify/client";
import { Form } from "./verify/form";

const workerUrl = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const verifier = new Verifier(workerUrl, { gzipBase64: one("#module").textContent });

document.documentElement.classList.add("js");
addCopying();
new Form(one("[data-verifier]"), verifier, "");
