import { afterAll } from "vitest";
import { removeScratch } from "./project.ts";

afterAll(removeScratch);
