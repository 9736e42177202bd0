//! `openapi.yaml` against the routes and their real replies.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::{Value, json};
use snake_judge::server::{Settings, route_list};

use crate::harness::send;
use crate::server::Server;
use crate::support::SAMPLES;
use crate::support::http::{Request, Response, get, multipart, post};

static SPEC: LazyLock<Value> =
    LazyLock::new(|| serde_norway::from_str(&send(get("/openapi.yaml")).body).unwrap());

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn resolve(value: &Value) -> &Value {
    value["$ref"].as_str().map_or(value, |reference| SPEC.pointer(&reference[1..]).unwrap())
}

/// The schemas are open to later fields. Closed, they refuse one that is not documented in place.
fn closed(schema: &Value) -> Value {
    let mut schema = schema.clone();
    let close = |child: &mut Value| {
        *child = json!({"allOf": [closed(child)], "unevaluatedProperties": false});
    };
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(close),
            ("items", items) => close(items),
            ("allOf" | "anyOf" | "oneOf", Value::Array(parts)) => {
                parts.iter_mut().for_each(|part| *part = closed(part));
            }
            _ => {}
        }
    }
    schema
}

fn schema_error(schema: &Value, instance: &Value) -> Option<String> {
    let schemas: serde_json::Map<_, _> = entries(&SPEC["components"]["schemas"])
        .map(|(name, schema)| (name.clone(), closed(schema)))
        .collect();
    let root = json!({
        "allOf": [closed(schema)], "unevaluatedProperties": false, "components": {"schemas": schemas},
    });
    let validator = jsonschema::draft202012::new(&root).unwrap();
    validator.validate(instance).err().map(|error| error.to_string())
}

fn assert_fits(schema: &Value, instance: &Value) {
    assert_eq!(schema_error(schema, instance), None, "in {instance}");
}

#[test]
fn a_field_of_another_schema_does_not_pass() {
    let schema = json!({"$ref": "#/components/schemas/Simulation"});
    let reply = send(post("/v1/simulate", SAMPLES[0].0)).json();
    for pointer in ["", "/crash_cell"] {
        let mut changed = reply.clone();
        changed.pointer_mut(pointer).unwrap()["verdict"] = json!("accepted");
        assert!(schema_error(&schema, &changed).is_some(), "{changed}");
    }
}

fn assert_documented(path: &str, request: &Request, response: &Response) {
    let responses = &SPEC["paths"][path][request.method.to_lowercase()]["responses"];
    let exact = responses.get(response.status.to_string());
    let documented = resolve(exact.unwrap_or(&responses[format!("{}XX", response.status / 100)]));
    let media_type = response.header("content-type").unwrap().split(';').next().unwrap();
    let content =
        documented["content"].get(media_type).unwrap_or_else(|| panic!("{path}: {response:?}"));
    if media_type.ends_with("json") {
        assert_fits(&content["schema"], &response.json());
    }
    if media_type == "application/problem+json" {
        let code = response.json()["code"].as_str().unwrap().to_owned();
        assert!(
            documented["description"].as_str().unwrap().contains(&format!("`{code}`")),
            "{code}"
        );
    }
}

#[test]
fn routes_and_their_parameters_are_the_same_on_both_sides() {
    let served: BTreeSet<_> = (route_list().into_iter())
        .map(|route| (route.path, route.method.as_str().to_lowercase(), route.query.to_vec()))
        .collect();
    let mut documented = BTreeSet::new();
    for (path, methods) in entries(&SPEC["paths"]) {
        for (method, operation) in entries(methods) {
            let parameters = operation["parameters"].as_array().into_iter().flatten();
            let query = parameters.filter(|parameter| parameter["in"] == "query");
            let names: Vec<_> =
                query.map(|parameter| parameter["name"].as_str().unwrap()).collect();
            documented.insert((path.as_str(), method.clone(), names));
        }
    }
    assert_eq!(served, documented);
    assert_eq!(SPEC["info"]["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_route_takes_the_parameters_that_it_lists_and_no_others() {
    let routes = route_list();
    let names: Vec<_> = routes.iter().flat_map(|route| route.query).collect();
    for route in routes.iter().filter(|route| route.path.starts_with("/v1/")) {
        let example = &SPEC["paths"][route.path]["post"]["requestBody"]["content"]["application/json"]
            ["example"];
        for name in &names {
            let value = if **name == "suite" { "public" } else { "1" };
            let target = format!("{}?{name}={value}", route.path);
            let request = if route.method == "GET" {
                get(&target)
            } else {
                post(&target, example.to_string())
            };
            let status = if route.query.contains(name) { 200 } else { 400 };
            assert_eq!(send(request).status, status, "{target}");
        }
    }
}

#[test]
fn every_routes_replies_and_refusals_fit() {
    let guarded = Server::start(Settings { token: Some("sesame".into()), ..Settings::default() });
    let cramped =
        Server::start(Settings { max_body_bytes: 4, reply_bytes: [0; 3], ..Settings::default() });
    let case = json!({"input": format!("note\n{}", SAMPLES[2].0), "output": 14});
    let batch = json!({"cases": [case, {"input": "6 0 1 3 U", "output": 1}, {"input": "6 0 0", "failure": "runtime_error"}]});
    let bodies =
        [SAMPLES[0].0, "", "{", "1", r#"{"size": 0}"#, &case.to_string(), &batch.to_string()];

    let mut statuses = BTreeSet::new();
    for route in route_list() {
        let target = route.path.replace("{file}", "main.js");
        let mut requests = match route.method.as_str() {
            "GET" => vec![
                get(&target),
                get(&format!("{target}?x=1")),
                get(&route.path.replace("{file}", "gone")),
            ],
            _ => Vec::from(bodies.map(|body| post(&target, body))),
        };
        if route.query.contains(&"trace") {
            requests.push(post(&format!("{target}?trace=1"), SAMPLES[2].0));
        }
        requests.push(requests[0].clone().in_text());
        requests.push(requests[0].clone().header("Content-Encoding", "br"));
        for request in requests {
            for response in [
                send(request.clone()),
                guarded.send(request.clone()),
                cramped.send(request.clone()),
            ] {
                assert_documented(route.path, &request, &response);
                statuses.insert((response.status, route.path));
            }
        }
        assert!(statuses.contains(&(200, route.path)), "{}", route.path);
    }
    let statuses: BTreeSet<_> = statuses.into_iter().map(|(status, _)| status).collect();
    assert_eq!(statuses, BTreeSet::from([200, 400, 401, 404, 413, 415, 422, 503]));
}

#[test]
fn the_examples_are_accepted_and_fit_their_schemas() {
    for (path, methods) in entries(&SPEC["paths"]) {
        let operation = &methods["post"];
        for content in [&operation["requestBody"], &operation["responses"]["200"]]
            .map(|part| &part["content"]["application/json"])
        {
            if let Some(example) = content.get("example") {
                assert_fits(&content["schema"], example);
            }
        }
        if let Some(example) =
            operation["requestBody"]["content"]["application/json"].get("example")
        {
            assert_eq!(send(post(path, example.to_string())).status, 200, "{path}");
        }
    }
}

/// A request for each example of the operation's body, or the one request if it has no body.
fn example_requests(path: &str, operation: &Value) -> Vec<Request> {
    let Some(body) = operation.get("requestBody") else {
        let parameters = operation["parameters"].as_array().into_iter().flatten();
        let in_query = parameters.filter(|parameter| parameter["in"] == "query");
        let pair = |parameter: &Value| {
            Some(format!("{}={}", parameter["name"].as_str()?, parameter.get("example")?))
        };
        return vec![get(&format!(
            "{path}?{}",
            in_query.filter_map(pair).collect::<Vec<_>>().join("&")
        ))];
    };
    let examples = entries(&body["content"])
        .filter_map(|(media_type, content)| Some((media_type.as_str(), content.get("example")?)));
    let request = |(media_type, example): (&str, &Value)| match media_type {
        "text/plain" => post(path, example.as_str().unwrap()),
        "application/json" => post(path, example.to_string()),
        _ => {
            let fields: Vec<_> = entries(example)
                .map(|(name, value)| (format!("name={name}"), value.as_str().unwrap().as_bytes()))
                .collect();
            let parts: Vec<_> =
                fields.iter().map(|(name, bytes)| (name.as_str(), *bytes)).collect();
            multipart(path, &parts)
        }
    };
    examples.map(request).collect()
}

#[test]
fn each_example_request_gets_each_example_reply() {
    let mut pairs = 0;
    for (path, methods) in entries(&SPEC["paths"]) {
        for (_, operation) in entries(methods) {
            for (media_type, content) in entries(&operation["responses"]["200"]["content"]) {
                let Some(example) = content.get("example") else { continue };
                for request in example_requests(path, operation) {
                    let reply = send(request.header("Accept", media_type));
                    let found = if example.is_string() { json!(reply.body) } else { reply.json() };
                    assert_eq!(&found, example, "{path}");
                    pairs += 1;
                }
            }
        }
    }
    assert!(pairs >= 14, "{pairs}");
}

#[test]
fn an_unknown_path_is_told_the_nearest_route_if_one_is_near() {
    for (path, nearest) in [
        ("/simulate", Some("/v1/simulate")),
        ("/v1/simulate/", Some("/v1/simulate")),
        ("/api/V1/Judge", Some("/v1/judge")),
        ("/judge/batch", Some("/v1/judge/batch")),
        ("/health", Some("/healthz")),
        ("/docs/", Some("/docs")),
        ("/favicon.ico", None),
    ] {
        let reply = send(get(path));
        assert_eq!(reply.refusal(), "404 not_found");
        let named =
            reply.body.split_once("the nearest is ").and_then(|(_, rest)| rest.split(',').next());
        assert_eq!(named, nearest, "{path}");
    }
}

#[test]
fn the_pages_have_a_strict_policy() {
    for path in ["/", "/docs"] {
        let policy = send(get(path)).header("content-security-policy").unwrap().to_owned();
        assert!(
            policy.starts_with("default-src 'none';") && !policy.contains("unsafe"),
            "{policy}"
        );
    }
}

#[test]
fn every_file_that_the_pages_name_is_served() {
    for path in ["/", "/docs"] {
        let page = send(get(path)).body;
        let names: Vec<_> = page.split('"').filter(|text| text.starts_with("assets/")).collect();
        assert!(names.len() >= 3, "{page}");
        for name in names {
            assert_eq!(send(get(&format!("/{name}"))).status, 200, "{name}");
        }
    }
}
