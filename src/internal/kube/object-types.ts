/** A field that may also be `null` or `undefined`. Both mean that it is absent. */
export type Maybe<T> = T | null | undefined;

/** A list that may be absent. A `null` item is an empty one, as it is for the API server. */
export type MaybeList<T> = Maybe<readonly (T | null)[]>;

/** Lets an input type hold more fields than the ones that we read. */
export interface OtherFields {
  // biome-ignore lint/suspicious/noExplicitAny: with `unknown`, classes and interfaces would need a cast.
  readonly [field: string]: any;
}

/** Labels or annotations. A `null` value is `""`, and an `undefined` one is absent. */
export type StringMap = { readonly [key: string]: Maybe<string> };

/** An object's `metadata`. */
export interface ObjectMeta extends OtherFields {
  readonly name?: Maybe<string>;
  readonly generateName?: Maybe<string>;
  readonly namespace?: Maybe<string>;
  readonly uid?: Maybe<string>;
  readonly generation?: Maybe<number>;
  readonly creationTimestamp?: Maybe<string | Date>;
  readonly labels?: Maybe<StringMap>;
  readonly annotations?: Maybe<StringMap>;
}

/** Any Kubernetes object: parsed YAML, an API reply, or a client's model. */
export interface KubeObject extends OtherFields {
  readonly apiVersion?: Maybe<string>;
  readonly kind?: Maybe<string>;
  readonly metadata?: Maybe<ObjectMeta>;
}

/** One entry of `matchExpressions`. */
export interface LabelSelectorRequirement extends OtherFields {
  readonly key?: Maybe<string>;
  readonly operator?: Maybe<string>;
  readonly values?: MaybeList<string>;
}

/** A label selector. All its requirements must hold, so `{}` matches everything. */
export interface LabelSelector extends OtherFields {
  readonly matchLabels?: Maybe<StringMap>;
  readonly matchExpressions?: MaybeList<LabelSelectorRequirement>;
}

/** A port of a container, which policies can refer to by its name. */
export interface ContainerPort extends OtherFields {
  readonly name?: Maybe<string>;
  readonly containerPort?: Maybe<number>;
  readonly protocol?: Maybe<string>;
}

/** A container of a pod. */
export interface Container extends OtherFields {
  readonly ports?: MaybeList<ContainerPort>;
  readonly restartPolicy?: Maybe<string>;
}

/** A Pod. */
export interface Pod extends KubeObject {
  readonly spec?: Maybe<
    OtherFields & {
      readonly nodeName?: Maybe<string>;
      readonly hostNetwork?: Maybe<boolean>;
      readonly containers?: MaybeList<Container>;
      readonly initContainers?: MaybeList<Container>;
    }
  >;
  readonly status?: Maybe<
    OtherFields & {
      readonly phase?: Maybe<string>;
      readonly podIP?: Maybe<string>;
      readonly podIPs?: MaybeList<OtherFields & { readonly ip?: Maybe<string> }>;
      readonly hostIP?: Maybe<string>;
    }
  >;
}
