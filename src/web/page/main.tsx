import "./shared/no-eval.js";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { aroundNav } from "./address.js";
import { App } from "./app.js";

const root = document.getElementById("root");
if (root)
  createRoot(root).render(
    <Router aroundNav={aroundNav}>
      <App />
    </Router>,
  );
